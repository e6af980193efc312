// Stands for a runtime that a backend needs, and that only the backend's own folder has.

extern "C" void fake_runtime() {}
