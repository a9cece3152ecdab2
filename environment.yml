# All that lamarck needs to be built and tested, without root. See docs/install.md.
name: lamarck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - make
  - ninja
  - pkg-config
  - cereal
  - cli11
  - eigen >=3.4
  - fmt
  - libboost-devel
  - libhwloc
  - libsqlite
  - libutf8proc
  - libxml2-devel  # hwloc.pc asks for it.
  - nlohmann_json
  - tbb-devel
  - xxhash
  - zlib
  # For the demo and the tests.
  - python >=3.11
  - catch2 >=3
  - jsonschema
