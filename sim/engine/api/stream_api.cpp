#include "sim/engine/api.h"
#include "sim/engine/dispatch.h"

namespace gpuvet::sim::engine {
namespace {

constexpr unsigned non_blocking_flag = 1;
constexpr unsigned no_timing_flag = 2;
constexpr unsigned interprocess_flag = 4;
constexpr unsigned event_flags = 7;

/// A created stream belongs to a context. Only the default stream needs a current context.
Need need_for(StreamHandle stream) {
  return is_default(stream) ? Need::context : Need::driver;
}

}  // namespace

Outcome create_stream(const Call& call, StreamHandle* stream, unsigned flags) noexcept {
  return dispatch(call, {}, [&](Machine& machine) {
    const int device = machine.current_device();
    machine.checked_queue(device);
    require(stream != nullptr && flags <= non_blocking_flag, Status::invalid_value);
    *stream = machine.add_stream({.device = device,
                                  .blocking = flags != non_blocking_flag,
                                  .context = machine.thread().context});
  });
}

// Neither vendor promises to wait here, so the stream's work stays queued.
Outcome destroy_stream(const Call& call, StreamHandle stream) noexcept {
  return dispatch(
      call, {.needs = Need::driver, .runs_despite_failure = true},
      [&](Machine& machine) { machine.checked_queue(machine.streams.remove(stream).device); });
}

Outcome synchronize_stream(const Call& call, StreamHandle stream) noexcept {
  return dispatch(call, {.needs = need_for(stream), .runs_despite_failure = true},
                  [&](Machine& machine) {
                    const Stream target = machine.find_stream(stream);
                    machine.queues[target.device].finish(target);
                    machine.checked_queue(target.device);
                  });
}

Outcome launch_host_function(const Call& call, StreamHandle stream, void (*function)(void*),
                             void* data) noexcept {
  return dispatch(call, {.needs = need_for(stream)}, [&](Machine& machine) {
    require(function != nullptr, Status::invalid_value);
    const Stream target = machine.find_stream(stream);
    machine.checked_queue(target.device)
        .submit({.stream = target, .run = [=] { function(data); }, .is_host_function = true});
  });
}

Outcome query_stream(const Call& call, StreamHandle stream) noexcept {
  return dispatch(call, {.needs = need_for(stream)}, [&](Machine& machine) {
    const Stream target = machine.find_stream(stream);
    require(machine.checked_queue(target.device).poll(target), Status::not_ready);
    machine.checked_queue(target.device);
  });
}

Outcome create_event(const Call& call, EventHandle* event, unsigned flags) noexcept {
  return dispatch(call, {}, [&](Machine& machine) {
    machine.checked_queue(machine.current_device());
    const bool keeps_time = (flags & no_timing_flag) == 0;
    require(event != nullptr && flags <= event_flags && (flags < interprocess_flag || !keeps_time),
            Status::invalid_value);
    *event = machine.events.add({.device = machine.current_device(), .keeps_time = keeps_time});
  });
}

Outcome destroy_event(const Call& call, EventHandle event) noexcept {
  return dispatch(
      call, {.needs = Need::driver, .runs_despite_failure = true},
      [&](Machine& machine) { machine.checked_queue(machine.events.remove(event).device); });
}

Outcome record_event(const Call& call, EventHandle event, StreamHandle stream) noexcept {
  return dispatch(call, {.needs = need_for(stream)}, [&](Machine& machine) {
    Event& marker = machine.events.at(event);
    const Stream target = machine.find_stream(stream);
    if (marker.device != target.device) {
      throw Misuse(Status::invalid_handle, "the event and the stream are on different devices");
    }
    WorkQueue& queue = machine.checked_queue(target.device);
    const auto recording = std::make_shared<Event::Recording>();
    recording->ticket = queue.submit(
        {.stream = target, .run = [recording, &queue] { recording->time = queue.clock(); }});
    marker.recording = recording;
  });
}

Outcome synchronize_event(const Call& call, EventHandle event) noexcept {
  return dispatch(call, {.needs = Need::driver, .runs_despite_failure = true},
                  [&](Machine& machine) {
                    const Event& marker = machine.events.at(event);
                    if (marker.recording) {
                      machine.queues[marker.device].finish(marker.recording->ticket);
                    }
                    machine.checked_queue(marker.device);
                  });
}

Outcome query_event(const Call& call, EventHandle event) noexcept {
  return dispatch(call, {.needs = Need::driver}, [&](Machine& machine) {
    const Event& marker = machine.events.at(event);
    WorkQueue& queue = machine.checked_queue(marker.device);
    require(!marker.recording || queue.poll(marker.recording->ticket), Status::not_ready);
    machine.checked_queue(marker.device);
  });
}

Outcome elapsed_time(const Call& call, float* milliseconds, EventHandle start,
                     EventHandle end) noexcept {
  return dispatch(call, {.needs = Need::driver}, [&](Machine& machine) {
    require(milliseconds != nullptr, Status::invalid_value);
    const Event& first = machine.events.at(start);
    const Event& last = machine.events.at(end);
    if (first.device != last.device) {
      throw Misuse(Status::invalid_handle, "the events are on different devices");
    }
    machine.checked_queue(first.device);
    require(first.recording && last.recording && first.keeps_time && last.keeps_time,
            Status::invalid_handle);
    require(first.recording->time && last.recording->time, Status::not_ready);
    *milliseconds = static_cast<float>(1e3 * (*last.recording->time - *first.recording->time));
  });
}

}  // namespace gpuvet::sim::engine
