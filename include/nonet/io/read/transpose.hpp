#pragma once

#include <algorithm>
#include <vector>

#include <nonet/core/matrix.hpp>

namespace nonet::io::detail {

/// Transposes a matrix with little extra memory, whereas Eigen's `transposeInPlace` copies a non-square one.
///
/// Each panel of a few columns is transposed separately, which leaves short contiguous runs of the result;
/// the runs are then moved along the cycles of the permutation.
template <Real Scalar>
void transpose_in_place(Dense<Scalar>& matrix) {
    const Index rows = matrix.rows();
    const Index columns = matrix.cols();
    const Index run_length = std::clamp<Index>(columns / 16, 1, 32);
    const Index panel_count = nonet::detail::ceil_div(columns, run_length);
    matrix.conservativeResize(rows, panel_count * run_length);
    Scalar* data = matrix.data();
    std::fill(data + rows * columns, data + matrix.size(), Scalar{0});

    std::vector<Scalar> buffer(rows * run_length);
    for (Scalar* panel = data; panel < data + matrix.size(); panel += rows * run_length) {
        std::copy_n(panel, rows * run_length, buffer.data());
        for (Index row = 0; row < rows; ++row)
            for (Index column = 0; column < run_length; ++column)
                panel[row * run_length + column] = buffer[column * rows + row];
    }
    std::vector<bool> visited(rows * panel_count);
    for (Index start = 0; start < rows * panel_count; ++start) {
        if (visited[start]) continue;
        std::copy_n(data + start * run_length, run_length, buffer.data());
        for (Index index = start; !visited[start];) {
            index = index % rows * panel_count + index / rows;
            std::swap_ranges(buffer.data(), buffer.data() + run_length, data + index * run_length);
            visited[index] = true;
        }
    }
    if (panel_count * run_length > columns)
        for (Index row = 1; row < rows; ++row)
            std::copy_n(data + row * panel_count * run_length, columns, data + row * columns);
    matrix.conservativeResize(rows, columns);
    matrix.resize(columns, rows);  // The same size keeps the entries.
}

}  // namespace nonet::io::detail
