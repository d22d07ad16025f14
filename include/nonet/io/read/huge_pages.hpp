#pragma once

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace nonet::io::detail {

/// Requests 2 MiB pages for an array that has not been written yet. Page faults and TLB misses on 4 KiB
/// pages otherwise take more than a tenth of the time to read a large network.
template <class Element>
void request_huge_pages([[maybe_unused]] Element* data, [[maybe_unused]] std::size_t count) {
#ifdef __linux__
    constexpr std::size_t page_size = 1 << 21;
    void* start = data;
    std::size_t size = count * sizeof(Element);
    if (std::align(page_size, page_size, start, size) != nullptr)
        madvise(start, size / page_size * page_size, MADV_HUGEPAGE);
#endif
}

}  // namespace nonet::io::detail
