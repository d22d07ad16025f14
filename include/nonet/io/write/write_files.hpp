// Writes all of a set of files, or none.
#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <functional>
#include <locale>
#include <ostream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/io/write/file_transaction.hpp>

namespace nonet::io {

/// A file could not be written, as on a full disk.
class WriteError : public Error {
public:
    using Error::Error;
};

/// A file to be written.
struct File {
    std::filesystem::path path = {};                ///< Its target.
    std::function<void(std::ostream&)> write = {};  ///< Produces the contents, which need not fit in memory.
};

/// A file with the given contents.
NONET_LAZY File make_text_file(std::filesystem::path path, std::string text) {
    return {std::move(path), [text = std::move(text)](std::ostream& stream) { stream << text; }};
}

/// The files with a directory prepended to their paths.
NONET_LAZY std::vector<File> prepend_directory(const std::filesystem::path& directory,
                                               std::vector<File> files) {
    for (File& file : files) file.path = directory / file.path;
    return files;
}

namespace detail {

/// A file buffer whose writes fail once `is_cancelled` returns true.
class CancellableFileBuffer : public std::filebuf {
public:
    explicit CancellableFileBuffer(const std::function<bool()>& is_cancelled) : is_cancelled_(is_cancelled) {}

protected:
    std::streamsize xsputn(const char* text, std::streamsize size) override {
        return is_cancelled_ && is_cancelled_() ? 0 : std::filebuf::xsputn(text, size);
    }

private:
    const std::function<bool()>& is_cancelled_;
};

[[noreturn]] inline void throw_write_error(const std::filesystem::path& path, std::error_code error) {
    throw WriteError({.location = path.string(), .cause = "cannot write: " + error.message()});
}

}  // namespace detail

/// Writes all of the files or none, and creates any missing directory.
///
/// Each is written under a temporary name beside its target. Once all are synced to the device they are
/// renamed, and their directories are synced. After any exception the file system is unchanged.
///
/// @param files         In the order in which they are renamed.
/// @param is_cancelled  Polled while writing; true ends the work with `Cancelled`.
/// @throws WriteError   Naming the file and the cause. Exceptions of a file's `write` propagate.
NONET_LAZY void write_files(const std::vector<File>& files, const std::function<bool()>& is_cancelled = {}) {
    const auto check_cancellation = [&] {
        if (is_cancelled && is_cancelled()) throw Cancelled();
    };
    const auto check_written = [&](bool is_written, const File& file) {
        const std::error_code error(errno, std::generic_category());
        check_cancellation();
        if (!is_written) detail::throw_write_error(file.path, error);
    };
    try {
        detail::FileTransaction transaction;
        for (const File& file : files) {
            const std::filesystem::path path = transaction.add_file(file.path);
            detail::CancellableFileBuffer buffer(is_cancelled);
            check_written(buffer.open(path, std::ios::out | std::ios::binary) != nullptr, file);
            std::ostream stream(&buffer);
            stream.imbue(std::locale::classic());
            stream.exceptions(std::ios::badbit | std::ios::failbit);
            try {
                file.write(stream);
            } catch (const std::exception&) {
                if (stream.good()) throw;
            }
            check_written(stream.good() && buffer.close() != nullptr, file);
        }
        transaction.sync_files();
        check_cancellation();
        transaction.commit();
    } catch (const std::filesystem::filesystem_error& error) {
        detail::throw_write_error(error.path1(), error.code());
    }
}

}  // namespace nonet::io
