#include "core/codec/trace/lines.h"

#include <utility>

#include "core/base/status.h"
#include "core/codec/trace/line_size_checker.h"
#define ZLIB_CONST
#include "zlib.h"
#include "zstd.h"

namespace reel {

class Filter {
 public:
  static constexpr size_t kBlock = 64 << 10;

  Filter() = default;
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;
  virtual ~Filter() = default;

  // Takes some of `in`, and appends at most one block to `out`. `last` ends a compressed stream.
  absl::Status Run(std::string_view& in, std::string& out, bool last = false) {
    const size_t size = out.size();
    out.resize(size + kBlock);
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data() + size, kBlock, 0};
    const char* fault = Pump(from, to, last);
    in.remove_prefix(from.pos);
    out.resize(size + to.pos);
    return fault == nullptr ? absl::OkStatus() : DataLoss("its compression is broken ({})", fault);
  }

  bool at_stream_end() const { return ended_; }

 protected:
  // Gives what went wrong, or null. zstd's buffers serve zlib as well.
  virtual const char* Pump(ZSTD_inBuffer& in, ZSTD_outBuffer& out, bool last) = 0;
  void set_ended(bool ended) { ended_ = ended; }

 private:
  bool ended_ = false;
};

namespace {

// A shorter line does no harm whatever it holds, and is not worth a second pass.
constexpr size_t kLongLineBytes = 4 << 20;

class Zstd final : public Filter {
 public:
  explicit Zstd(bool compress)
      : compressor_(compress ? ZSTD_createCCtx() : nullptr),
        decompressor_(compress ? nullptr : ZSTD_createDCtx()) {
    if (compress) ZSTD_CCtx_setParameter(compressor_, ZSTD_c_checksumFlag, 1);
  }
  ~Zstd() override {
    ZSTD_freeCCtx(compressor_);
    ZSTD_freeDCtx(decompressor_);
  }

 private:
  const char* Pump(ZSTD_inBuffer& in, ZSTD_outBuffer& out, bool last) override {
    const size_t due =
        compressor_ == nullptr
            ? ZSTD_decompressStream(decompressor_, &out, &in)
            : ZSTD_compressStream2(compressor_, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
    if (in.pos + out.pos > 0) set_ended(due == 0 && (last || compressor_ == nullptr));
    return ZSTD_isError(due) != 0 ? ZSTD_getErrorName(due) : nullptr;
  }

  ZSTD_CCtx* compressor_;
  ZSTD_DCtx* decompressor_;
};

class Gzip final : public Filter {
 public:
  explicit Gzip(bool compress) : compress_(compress) {
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    compress ? deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, 8,
                            Z_DEFAULT_STRATEGY)
             : inflateInit2(&stream_, kGzipWindow);
  }
  ~Gzip() override { compress_ ? deflateEnd(&stream_) : inflateEnd(&stream_); }

 private:
  const char* Pump(ZSTD_inBuffer& in, ZSTD_outBuffer& out, bool last) override {
    if (at_stream_end() && in.size > 0) inflateReset(&stream_);  // Files may be joined end to end.
    stream_.next_in = static_cast<const Bytef*>(in.src);
    stream_.avail_in = in.size;
    stream_.next_out = static_cast<Bytef*>(out.dst);
    stream_.avail_out = out.size;
    const int result =
        compress_ ? deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH) : inflate(&stream_, Z_NO_FLUSH);
    in.pos = in.size - stream_.avail_in;
    out.pos = out.size - stream_.avail_out;
    set_ended(result == Z_STREAM_END);
    return result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR ? nullptr
                                                                             : zError(result);
  }

  bool compress_;
  z_stream stream_{};
};

std::unique_ptr<Filter> NewFilter(Compression compression, bool compress) {
  if (compression == Compression::kZstd) return std::make_unique<Zstd>(compress);
  if (compression == Compression::kGzip) return std::make_unique<Gzip>(compress);
  return nullptr;
}

Compression CompressionOf(std::string_view front) {
  // The second is a skippable frame, with which pzstd starts.
  if (front.starts_with("\x28\xB5\x2F\xFD") || front.starts_with("\x50\x2A\x4D\x18"))
    return Compression::kZstd;
  return front.starts_with("\x1F\x8B") ? Compression::kGzip : Compression::kNone;
}

}  // namespace

LineReader::LineReader(std::shared_ptr<InputBytes> input) : input_(std::move(input)) {}
LineReader::~LineReader() = default;

absl::StatusOr<std::optional<std::string_view>> LineReader::Next() {
  while (true) {
    ++line_number_;
    size_t end = text_.find('\n', start_);
    LineGauge gauge;
    for (bool more = true; more && end == std::string::npos;) {
      text_.erase(0, std::exchange(start_, 0));
      const size_t searched = text_.size();
      if (searched > kLongLineBytes) REEL_RETURN_IF_ERROR(gauge.Check(text_));
      REEL_ASSIGN_OR_RETURN(more, Fill());
      end = text_.find('\n', searched);
    }
    if (start_ == text_.size()) return std::nullopt;
    std::string_view line = std::string_view(text_).substr(start_, end - start_);
    start_ = std::min(start_ + line.size() + 1, text_.size());
    if (line_number_ == 1 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) return line;
  }
}

absl::StatusOr<bool> LineReader::Fill() {
  if (unfiltered_.empty()) {
    REEL_ASSIGN_OR_RETURN(block_, input_->Read(offset_, Filter::kBlock));
    if (offset_ == 0) filter_ = NewFilter(CompressionOf(block_), /*compress=*/false);
    offset_ += block_.size();
    unfiltered_ = block_;
  }
  const bool had_input = !unfiltered_.empty();
  if (filter_ == nullptr) {
    text_ += std::exchange(unfiltered_, {});
    return had_input;
  }
  const size_t before = text_.size();
  REEL_RETURN_IF_ERROR(filter_->Run(unfiltered_, text_));
  if (had_input || text_.size() > before) return true;
  if (!filter_->at_stream_end()) return DataLoss("the compressed file is cut off");
  return false;
}

LineWriter::LineWriter(std::unique_ptr<OutputFile> file, Compression compression)
    : file_(std::move(file)), filter_(NewFilter(compression, /*compress=*/true)) {}
LineWriter::~LineWriter() = default;

absl::Status LineWriter::Write(std::string_view text) {
  if (filter_ == nullptr) return file_->Write(text);
  for (block_.clear(); !text.empty();) REEL_RETURN_IF_ERROR(filter_->Run(text, block_));
  return file_->Write(block_);
}

absl::Status LineWriter::Commit() {
  block_.clear();
  for (std::string_view none; filter_ != nullptr && !filter_->at_stream_end();) {
    REEL_RETURN_IF_ERROR(filter_->Run(none, block_, /*last=*/true));
  }
  REEL_RETURN_IF_ERROR(file_->Write(block_));
  return file_->Commit();
}

}  // namespace reel
