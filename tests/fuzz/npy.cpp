// NumPy arrays. The input is a header, a line end and the data; the magic string is added here.
#include <nonet/io/read/networks.hpp>

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace nonet;
    const std::string text(reinterpret_cast<const char*>(data), size);
    std::string bytes = "\x93NUMPY";
    // Without a line end, the version and the header's length are fuzzed too.
    if (const std::size_t length = text.find('\n') + 1; length > 0)
        bytes += {'\1', '\0', static_cast<char>(length % 256), static_cast<char>(length / 256)};
    bytes += text;
    const fuzz::InputFile file(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    fuzz::try_reader([&] { fuzz::check_networks(io::read_networks<float>({file.path})); });
    fuzz::try_reader([&] { fuzz::expect(io::read_matrix<float>(file.path).values.allFinite()); });
    return 0;
}
