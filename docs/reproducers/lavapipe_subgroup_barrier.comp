#version 450
#extension GL_KHR_shader_subgroup_basic : require

layout(local_size_x = 128) in;
layout(binding = 0) buffer Output { uint steps; };

// Only the first subgroup takes these barriers, which is valid: they wait for no other subgroup.
void main() {
  if (gl_SubgroupID == 0) {
    for (uint step = 1; step <= 4; ++step) {
      subgroupBarrier();
      if (subgroupElect()) {
        steps = step;
      }
    }
  }
}
