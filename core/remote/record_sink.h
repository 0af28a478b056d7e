// The sink of any service, remote or embedded. It turns a recorder's calls into records.
#pragma once

#include <memory>

#include "core/remote/send_queue.h"
#include "reel/sink.h"

namespace reel {

std::unique_ptr<ChunkSink> NewRecordSink(std::shared_ptr<RecordChannel> channel);

}  // namespace reel
