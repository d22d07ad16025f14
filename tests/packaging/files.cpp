// A second unit, which needs the libraries behind nonet::io.
#include <nonet/io/read/list.hpp>

std::vector<nonet::Index> read_regulators(const std::filesystem::path& path,
                                          const std::vector<std::string>& genes) {
    return nonet::io::read_list(path, genes).indices;
}
