// All of its time is the launch's.

KERNEL KERNEL_NAME() {}
