// What the service counts, for Prometheus. docs/operations.md says what to watch.
#pragma once

#include <chrono>
#include <string>

#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"

namespace reel {

// Safe to use from any thread.
class Metrics {
  prometheus::Registry registry_;

  prometheus::Counter& AddCounter(const std::string& name, const std::string& help);
  prometheus::Gauge& AddGauge(const std::string& name, const std::string& help);
  prometheus::Histogram& AddLatency(const std::string& name, const std::string& help);

  prometheus::Family<prometheus::Counter>& AddCounters(const std::string& name,
                                                       const std::string& help);
  prometheus::Family<prometheus::Gauge>& AddGauges(const std::string& name,
                                                   const std::string& help);

  prometheus::Family<prometheus::Counter>& refused_tokens_ =
      AddCounters("reel_refused_tokens_total", "Calls that were refused because of their token");

 public:
  Metrics();

  std::string Text() const;

  prometheus::Counter& invalid_tokens = refused_tokens_.Add({{"reason", "invalid"}});
  prometheus::Counter& forbidden_calls = refused_tokens_.Add({{"reason", "forbidden"}});
  prometheus::Counter& limited_calls = refused_tokens_.Add({{"reason", "limit"}});

  prometheus::Counter& records = AddCounter("reel_records_total", "Records that were accepted");
  prometheus::Counter& ingest_bytes =
      AddCounter("reel_ingest_bytes_total", "Bytes of records that were journalled");
  prometheus::Counter& refusals =
      AddCounter("reel_refused_records_total", "Records that were refused for good");
  prometheus::Counter& overloads =
      AddCounter("reel_overloads_total", "Calls, requests and matches refused for want of memory");
  prometheus::Counter& refused_connections =
      AddCounter("reel_refused_connections_total", "Connections refused for want of descriptors");
  prometheus::Counter& bad_tables =
      AddCounter("reel_bad_tables_total", "Files of the store whose bad blocks have been dropped");
  prometheus::Counter& gaps = AddCounter("reel_gaps_total", "Gaps that have opened in matches");
  prometheus::Counter& abandoned =
      AddCounter("reel_abandoned_matches_total", "Matches whose writers fell silent");
  prometheus::Counter& expired =
      AddCounter("reel_expired_matches_total", "Matches that retention has taken");
  prometheus::Counter& archived =
      AddCounter("reel_archived_matches_total", "Matches that this node has uploaded");
  prometheus::Counter& archive_failures =
      AddCounter("reel_archive_failures_total", "Times that archiving had to be put off");
  prometheus::Counter& windows_sent =
      AddCounter("reel_http_windows_total", "Windows that have been sent over HTTP");
  prometheus::Histogram& acknowledgement =
      AddLatency("reel_acknowledgement_seconds", "From a request's arrival until it is synced");
  prometheus::Histogram& kill_cam =
      AddLatency("reel_killcam_seconds", "From a kill cam's request to its first response");
  prometheus::Gauge& viewers = AddGauge("reel_viewers", "Open streams of chunks");
  prometheus::Gauge& calls = AddGauge("reel_calls", "Open calls of every kind");
  prometheus::Gauge& live_matches =
      AddGauge("reel_live_matches", "Matches that are being recorded");
  prometheus::Gauge& stored_bytes =
      AddGauge("reel_stored_bytes", "Of all matches, archived or not");
  prometheus::Gauge& free_bytes =
      AddGauge("reel_disk_free_bytes", "Free space on the store's disk");
  prometheus::Gauge& archive_lag = AddGauge(
      "reel_archive_lag_seconds", "How overdue the bucket is, summed over this node's shards");
  prometheus::Gauge& writable =
      AddGauge("reel_writable", "1 if records are being taken, or else 0");
  prometheus::Gauge& last_backup =
      AddGauge("reel_last_backup_timestamp_seconds",
               "When this node's least recently saved shard was backed up, or else 0");

  // Each of these has the webhook's name as a label.
  prometheus::Family<prometheus::Counter>& webhook_deliveries =
      AddCounters("reel_webhook_deliveries_total", "Changes that a receiver has accepted");
  prometheus::Family<prometheus::Counter>& webhook_failures =
      AddCounters("reel_webhook_failures_total", "Attempts to deliver a change that have failed");
  prometheus::Family<prometheus::Gauge>& webhook_lag = AddGauges(
      "reel_webhook_lag_seconds", "The age of the oldest undelivered change, summed over shards");
};

// One shard's part of a gauge that is summed over all shards. For one thread at a time.
class GaugeShare {
 public:
  explicit GaugeShare(prometheus::Gauge& gauge) : gauge_(gauge) {}

  void Set(auto value) {
    const auto new_value = static_cast<double>(value);
    gauge_.Increment(new_value - value_);
    value_ = new_value;
  }

 private:
  prometheus::Gauge& gauge_;
  double value_ = 0;
};

inline double SecondsSince(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace reel
