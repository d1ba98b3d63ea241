// Field sets in files.
#pragma once

#include "platform/pending_file.hpp"
#include "solver/post/field_set.hpp"

namespace pumice {

// All arrays, or only the one called `member` if there is one. Either way the masks come along.
FieldSet read_field_set(const OpenedArrays& opened, const std::string& member = {});

// The arrays of those that read_field_set takes as data.
std::vector<Volume*> data_arrays(const OpenedArrays& opened, const std::string& member);

// Throws InputError unless the path ends in .vti, .npy, .tif or .raw, and that format can hold the arrays.
void check_writable(const std::filesystem::path& path, std::span<const std::string> array_names);

// In the format that the ending of `path` names. Only .vti keeps the masks. The caller commits the file.
void write_field_set(const FieldSet& fields, const std::filesystem::path& path, PendingFile& file);

void write_tiff(const FieldSet& fields, PendingFile& file);

}  // namespace pumice
