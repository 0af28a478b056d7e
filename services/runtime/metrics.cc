#include "services/runtime/metrics.h"

#include "prometheus/text_serializer.h"

namespace reel {

Metrics::Metrics() {
  AddGauges("reel_build_info", "Always 1, with reeld's version as a label")
      .Add({{"version", REEL_VERSION}})
      .Set(1);
}

prometheus::Family<prometheus::Counter>& Metrics::AddCounters(const std::string& name,
                                                              const std::string& help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry_);
}

prometheus::Family<prometheus::Gauge>& Metrics::AddGauges(const std::string& name,
                                                          const std::string& help) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry_);
}

prometheus::Counter& Metrics::AddCounter(const std::string& name, const std::string& help) {
  return AddCounters(name, help).Add({});
}

prometheus::Gauge& Metrics::AddGauge(const std::string& name, const std::string& help) {
  return AddGauges(name, help).Add({});
}

prometheus::Histogram& Metrics::AddLatency(const std::string& name, const std::string& help) {
  const prometheus::Histogram::BucketBoundaries seconds = {0.001, 0.0025, 0.005, 0.01, 0.025,
                                                           0.05,  0.1,    0.25,  1,    5};
  return prometheus::BuildHistogram().Name(name).Help(help).Register(registry_).Add({}, seconds);
}

std::string Metrics::Text() const {
  return prometheus::TextSerializer().Serialize(registry_.Collect());
}

}  // namespace reel
