#include <omp.h>
#include <stdio.h>
#include <time.h>

static double own_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

int main(void)
{
    omp_set_num_threads(4 * omp_get_num_procs()); // sound: omp_set_num_threads(omp_get_num_procs());
#pragma omp parallel
    {
        volatile double sum = 0;
        for (int round = 1; round <= 2; ++round) {
            // Counted in CPU time, so that a round outlasts the scheduler's slice on the fastest machine too.
            while (own_seconds() < 0.03 * round) {
                for (int j = 0; j < 100000; ++j) {
                    sum = sum * 0.5 + j;
                }
            }
#pragma omp barrier
        }
    }
    puts("done");
}
