// Writes frames to a video file, through the ffmpeg program. The file appears whole or not at all.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"

#include "core/port/output_file.h"
#include "media/size.h"

namespace reel {

class VideoWriter {
 public:
  // It is a GIF if its name says so, and otherwise an MP4. With no size, an MP4 is 1280x720 and a
  // GIF half that. One that would be too long is refused.
  static absl::StatusOr<std::unique_ptr<VideoWriter>> Create(const std::string& path,
                                                             std::optional<Size> size,
                                                             double seconds,
                                                             bool is_private = false);
  ~VideoWriter();

  // Adds one frame, given row by row from the top, as 0xAARRGGBB.
  absl::Status Add(std::span<const uint32_t> pixels);
  // Finishes the file and makes it appear. Without this, no file is left.
  absl::Status Commit();

  Size size() const { return size_; }
  double frame_seconds() const { return 1.0 / rate_; }

 private:
  VideoWriter(std::unique_ptr<OutputFile> file, Size size, int rate)
      : file_(std::move(file)), size_(size), rate_(rate) {}

  absl::Status StartFfmpeg(bool gif);
  // Closes ffmpeg's input, waits for it to exit, and gives its error if it failed.
  absl::Status WaitForFfmpeg();

  std::unique_ptr<OutputFile> file_;
  Size size_;
  int rate_;
  pid_t ffmpeg_ = 0;
  int input_fd_ = -1;  // ffmpeg's standard input.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> ffmpeg_log_{std::tmpfile(), std::fclose};
};

}  // namespace reel
