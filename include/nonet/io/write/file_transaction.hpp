// Atomic, durable replacement of several files.
#pragma once

#include <cerrno>
#include <ctime>
#include <filesystem>
#include <format>
#include <ranges>
#include <system_error>
#include <tuple>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

#include <nonet/core/error.hpp>
#include <nonet/core/precompiled.hpp>

namespace nonet::io::detail {

/// Flushes a file or a directory to its device. A file system without `fsync` is not an error.
NONET_LAZY std::error_code sync_path(const std::filesystem::path& path, int open_flags) {
    const int descriptor = ::open(path.c_str(), open_flags | O_CLOEXEC);
    if (descriptor < 0) return {errno, std::generic_category()};
    const int error = ::fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : errno;
    ::close(descriptor);
    return {error, std::generic_category()};
}

/// Files written under temporary names. Unless `commit` succeeds, the destructor rolls everything back.
class FileTransaction {
public:
    FileTransaction() = default;
    FileTransaction(const FileTransaction&) = delete;
    FileTransaction& operator=(const FileTransaction&) = delete;

    ~FileTransaction() {
        if (is_committed_) return;
        std::error_code ignored;
        for (const Entry& entry : entries_) {
            std::filesystem::remove(entry.temporary, ignored);
            if (entry.has_backup)
                std::filesystem::rename(entry.backup, entry.target, ignored);
            else if (entry.is_renamed)
                std::filesystem::remove(entry.target, ignored);
        }
        for (const std::filesystem::path& directory : std::views::reverse(created_directories_))
            std::filesystem::remove(directory, ignored);
    }

    /// Returns the temporary path to write for a target, whose directory it creates.
    std::filesystem::path add_file(const std::filesystem::path& path) {
        // A device or a pipe is written in place, because a rename would remove it.
        if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)) return path;
        const auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
        for (const Entry& entry : entries_)
            if (entry.target == target)
                nonet::detail::throw_error_at(path.string(), "", "two outputs have this name");
        create_directories(target.parent_path());
        // Unique among processes, among threads and, by the time and the randomised address, among hosts.
        const auto make_sibling = [&](const char* extension) {
            return target.parent_path() / std::format(".nonet-{}-{}-{:x}-{}.{}", ::getpid(),
                                                      static_cast<const void*>(this), start_time_,
                                                      entries_.size(), extension);
        };
        entries_.push_back({target, make_sibling("new"), make_sibling("old")});
        return entries_.back().temporary;
    }

    /// Syncs every temporary file, so that no rename can reach the device before the data.
    void sync_files() const {
        for (const Entry& entry : entries_)
            if (const std::error_code error = sync_path(entry.temporary, O_WRONLY))
                throw std::filesystem::filesystem_error("fsync", entry.target, error);
    }

    /// Renames every file, in the order of `add_file`, and syncs the directories.
    void commit() {
        for (Entry& entry : entries_) {
            if (std::filesystem::exists(entry.target)) {
                std::filesystem::permissions(entry.temporary,
                                             std::filesystem::status(entry.target).permissions());
                // Nothing can fail after the last rename, so that target needs no backup.
                if (&entry != &entries_.back()) {
                    std::filesystem::rename(entry.target, entry.backup);
                    entry.has_backup = true;
                }
            }
            std::filesystem::rename(entry.temporary, entry.target);
            entry.is_renamed = true;
        }
        is_committed_ = true;

        // Errors are ignored from here on: the files are complete, and a directory may be unreadable.
        std::error_code ignored;
        for (const Entry& entry : entries_)
            if (entry.has_backup) std::filesystem::remove(entry.backup, ignored);
        std::filesystem::path synced_directory;
        const auto sync_parent = [&](const std::filesystem::path& path) {
            if (path.parent_path() != synced_directory)
                std::ignore = sync_path(synced_directory = path.parent_path(), O_RDONLY);
        };
        for (const Entry& entry : entries_) sync_parent(entry.target);
        for (const std::filesystem::path& directory : created_directories_) sync_parent(directory);
    }

private:
    struct Entry {
        std::filesystem::path target, temporary, backup;
        bool has_backup = false;
        bool is_renamed = false;
    };

    void create_directories(const std::filesystem::path& directory) {
        if (std::filesystem::exists(directory)) return;
        create_directories(directory.parent_path());
        if (std::filesystem::create_directory(directory)) created_directories_.push_back(directory);
    }

    std::vector<Entry> entries_;
    std::vector<std::filesystem::path> created_directories_;
    std::time_t start_time_ = std::time(nullptr);
    bool is_committed_ = false;
};

}  // namespace nonet::io::detail
