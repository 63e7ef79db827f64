// A C++ extension that draws in threads of its own. test_torch_threads.py builds it.
#include <ATen/Parallel.h>
#include <ATen/ops/rand.h>

#include <cstring>
#include <thread>
#include <vector>

static void fill_row(float *out, int64_t row, int64_t length) {
    const at::Tensor values = at::rand({length});
    std::memcpy(out + row * length, values.const_data_ptr(), length * sizeof *out);
}

// Returns how many rows another thread than the caller's drew.
extern "C" int draw_in_parallel_for(float *out, int rows, int length) {
    const auto caller = std::this_thread::get_id();
    std::atomic<int> by_others{0};
    at::parallel_for(0, rows, 1, [&](int64_t first, int64_t end) {
        for (int64_t row = first; row < end; row++) {
            fill_row(out, row, length);
            by_others += std::this_thread::get_id() != caller;
        }
    });
    return by_others;
}

extern "C" int draw_in_own_threads(float *out, int rows, int length) {
    std::vector<std::thread> threads;
    for (int row = 0; row < rows; row++)
        threads.emplace_back(fill_row, out, row, length);
    for (std::thread &thread : threads)
        thread.join();
    return rows;
}
