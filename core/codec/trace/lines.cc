#include "core/codec/trace/lines.h"

#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/trace/line_size_checker.h"
#define ZLIB_CONST
#include "zlib.h"
#include "zstd.h"

namespace reel {

class CompressionFilter {
 public:
  static constexpr size_t kBlock = 64 << 10;

  CompressionFilter() = default;
  CompressionFilter(const CompressionFilter&) = delete;
  CompressionFilter& operator=(const CompressionFilter&) = delete;
  virtual ~CompressionFilter() = default;

  // Takes some of `in`, and appends at most one block to `out`. `last` ends a compressed stream.
  absl::Status Run(std::string_view& in, std::string& out, bool last = false) {
    const size_t size = out.size();
    out.resize(size + kBlock);
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data() + size, kBlock, 0};
    const char* error = Process(from, to, last);
    in.remove_prefix(from.pos);
    out.resize(size + to.pos);
    return error == nullptr ? absl::OkStatus() : DataLoss("its compression is broken ({})", error);
  }

  bool at_stream_end() const { return ended_; }

 protected:
  // Gives what went wrong, or null. zstd's buffers serve zlib as well.
  virtual const char* Process(ZSTD_inBuffer& in, ZSTD_outBuffer& out, bool last) = 0;
  void set_ended(bool ended) { ended_ = ended; }

 private:
  bool ended_ = false;
};

namespace {

// A shorter line does no harm whatever it holds, and is not worth a second pass.
constexpr size_t kLongLineBytes = 4 << 20;

enum class FilterDirection { kCompress, kDecompress };

class ZstdFilter final : public CompressionFilter {
 public:
  explicit ZstdFilter(FilterDirection direction) {
    if (direction == FilterDirection::kCompress) {
      compressor_ = ZSTD_createCCtx();
      ZSTD_CCtx_setParameter(compressor_, ZSTD_c_checksumFlag, 1);
    } else {
      decompressor_ = ZSTD_createDCtx();
    }
  }
  ~ZstdFilter() override {
    ZSTD_freeCCtx(compressor_);
    ZSTD_freeDCtx(decompressor_);
  }

 private:
  const char* Process(ZSTD_inBuffer& in, ZSTD_outBuffer& out, bool last) override {
    const bool compress = compressor_ != nullptr;
    const ZSTD_EndDirective directive = last ? ZSTD_e_end : ZSTD_e_continue;
    const size_t result = compress ? ZSTD_compressStream2(compressor_, &out, &in, directive)
                                   : ZSTD_decompressStream(decompressor_, &out, &in);
    const bool made_progress = in.pos + out.pos > 0;
    if (made_progress) set_ended(result == 0 && (last || !compress));
    return ZSTD_isError(result) != 0 ? ZSTD_getErrorName(result) : nullptr;
  }

  // Exactly one of these is set.
  ZSTD_CCtx* compressor_ = nullptr;
  ZSTD_DCtx* decompressor_ = nullptr;
};

class GzipFilter final : public CompressionFilter {
 public:
  explicit GzipFilter(FilterDirection direction)
      : compress_(direction == FilterDirection::kCompress) {
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    constexpr int kMemoryLevel = 8;
    if (compress_) {
      deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, kMemoryLevel,
                   Z_DEFAULT_STRATEGY);
    } else {
      inflateInit2(&stream_, kGzipWindow);
    }
  }
  ~GzipFilter() override {
    if (compress_) {
      deflateEnd(&stream_);
    } else {
      inflateEnd(&stream_);
    }
  }

 private:
  const char* Process(ZSTD_inBuffer& in, ZSTD_outBuffer& out, bool last) override {
    if (at_stream_end() && in.size > 0) inflateReset(&stream_);  // Files may be joined end to end.
    stream_.next_in = static_cast<const Bytef*>(in.src);
    stream_.avail_in = in.size;
    stream_.next_out = static_cast<Bytef*>(out.dst);
    stream_.avail_out = out.size;
    const int flush = last ? Z_FINISH : Z_NO_FLUSH;
    const int result = compress_ ? deflate(&stream_, flush) : inflate(&stream_, Z_NO_FLUSH);
    in.pos = in.size - stream_.avail_in;
    out.pos = out.size - stream_.avail_out;
    set_ended(result == Z_STREAM_END);
    const bool ok = result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR;
    return ok ? nullptr : zError(result);
  }

  bool compress_;
  z_stream stream_{};
};

std::unique_ptr<CompressionFilter> NewFilter(Compression compression, FilterDirection direction) {
  if (compression == Compression::kZstd) return std::make_unique<ZstdFilter>(direction);
  if (compression == Compression::kGzip) return std::make_unique<GzipFilter>(direction);
  return nullptr;
}

Compression CompressionOf(std::string_view front) {
  // The second is a skippable frame, with which pzstd starts.
  if (front.starts_with("\x28\xB5\x2F\xFD") || front.starts_with("\x50\x2A\x4D\x18")) {
    return Compression::kZstd;
  }
  return front.starts_with("\x1F\x8B") ? Compression::kGzip : Compression::kNone;
}

}  // namespace

LineReader::LineReader(ByteSource read) : read_(std::move(read)) {}
LineReader::~LineReader() = default;

absl::StatusOr<std::optional<std::string_view>> LineReader::Next() {
  REEL_RETURN_IF_ERROR(SkipLongLine());
  while (true) {
    ++line_number_;
    size_t end = text_.find('\n', start_);
    LineSizeChecker size_checker;
    bool more = true;
    while (more && end == std::string::npos) {
      text_.erase(0, start_);
      start_ = 0;
      const size_t searched = text_.size();
      if (searched > kLongLineBytes) {
        absl::Status size = size_checker.Check(text_);
        in_long_line_ = !size.ok();
        if (in_long_line_) return size;
      }
      REEL_ASSIGN_OR_RETURN(more, Fill());
      end = text_.find('\n', searched);
    }
    if (start_ == text_.size()) return std::nullopt;
    std::string_view line = std::string_view(text_).substr(start_, end - start_);
    start_ = std::min(start_ + line.size() + 1, text_.size());
    if (line_number_ == 1) line = WithoutByteOrderMark(line);
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) return line;
  }
}

absl::Status LineReader::SkipLongLine() {
  while (in_long_line_) {
    text_.clear();
    REEL_ASSIGN_OR_RETURN(const bool more, Fill());
    const size_t end = text_.find('\n');
    in_long_line_ = more && end == std::string::npos;
    start_ = end != std::string::npos ? end + 1 : 0;
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> LineReader::Fill() {
  if (unfiltered_.empty()) {
    REEL_ASSIGN_OR_RETURN(block_, read_());
    if (!started_) filter_ = NewFilter(CompressionOf(block_), FilterDirection::kDecompress);
    started_ = true;
    unfiltered_ = block_;
  }
  const bool had_input = !unfiltered_.empty();
  if (filter_ == nullptr) {
    text_ += unfiltered_;
    unfiltered_ = {};
    return had_input;
  }
  const size_t before = text_.size();
  REEL_RETURN_IF_ERROR(filter_->Run(unfiltered_, text_));
  if (had_input || text_.size() > before) return true;
  if (!filter_->at_stream_end()) return DataLoss("the compressed file is cut off");
  return false;
}

LineWriter::LineWriter(std::unique_ptr<OutputFile> file, Compression compression)
    : file_(std::move(file)), filter_(NewFilter(compression, FilterDirection::kCompress)) {}
LineWriter::~LineWriter() = default;

absl::Status LineWriter::Write(std::string_view text) {
  if (filter_ == nullptr) return file_->Write(text);
  block_.clear();
  while (!text.empty()) REEL_RETURN_IF_ERROR(filter_->Run(text, block_));
  return file_->Write(block_);
}

absl::Status LineWriter::Commit() {
  block_.clear();
  std::string_view none;
  while (filter_ != nullptr && !filter_->at_stream_end()) {
    REEL_RETURN_IF_ERROR(filter_->Run(none, block_, /*last=*/true));
  }
  REEL_RETURN_IF_ERROR(file_->Write(block_));
  return file_->Commit();
}

}  // namespace reel
