/* lavapipe suspends a subgroup at a subgroup barrier as it does at a workgroup barrier, and ends
   the workgroup once any subgroup has finished. So a subgroup that takes more barriers is cut
   short.

   glslc --target-env=vulkan1.1 -mfmt=c lavapipe_subgroup_barrier.comp -o shader.inc
   cc -I. lavapipe_subgroup_barrier.c -lvulkan */
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

static const uint32_t shader[] =
#include "shader.inc"
    ;

static void require(VkResult result) {
  if (result < VK_SUCCESS) {
    printf("a Vulkan call returned %d\n", result);
    exit(2);
  }
}

/* lavapipe has one queue, and one type of memory, which the host can see. */
static VkDevice open_device(void) {
  const VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo instance_info = {TYPE(INSTANCE_CREATE_INFO),
                                              .pApplicationInfo = &application};
  VkInstance instance;
  require(vkCreateInstance(&instance_info, NULL, &instance));
  VkPhysicalDevice physical;
  require(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
  const VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                         .pQueuePriorities = &(float){1}};
  const VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue};
  VkDevice device;
  require(vkCreateDevice(physical, &info, NULL, &device));
  return device;
}

static VkBuffer create_output(VkDevice device, uint32_t** mapped) {
  const VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = sizeof(uint32_t),
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkBuffer buffer;
  require(vkCreateBuffer(device, &info, NULL, &buffer));
  const VkMemoryAllocateInfo allocation = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = 4096};
  VkDeviceMemory memory;
  require(vkAllocateMemory(device, &allocation, NULL, &memory));
  require(vkBindBufferMemory(device, buffer, memory, 0));
  require(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void**)mapped));
  return buffer;
}

static VkDescriptorSet describe(VkDevice device, VkBuffer buffer, VkDescriptorSetLayout* layout) {
  const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  const VkDescriptorSetLayoutCreateInfo layout_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                                       .bindingCount = 1, .pBindings = &binding};
  require(vkCreateDescriptorSetLayout(device, &layout_info, NULL, layout));
  const VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                           .poolSizeCount = 1,
                                           .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
  VkDescriptorSetAllocateInfo allocation = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                            .descriptorSetCount = 1, .pSetLayouts = layout};
  require(vkCreateDescriptorPool(device, &pool, NULL, &allocation.descriptorPool));
  VkDescriptorSet set;
  require(vkAllocateDescriptorSets(device, &allocation, &set));
  const VkDescriptorBufferInfo whole = {buffer, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set,
                                      .descriptorCount = 1, .descriptorType = type,
                                      .pBufferInfo = &whole};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  return set;
}

static void run_one_workgroup(VkDevice device, VkBuffer output) {
  VkDescriptorSetLayout set_layout;
  VkDescriptorSet set = describe(device, output, &set_layout);
  VkComputePipelineCreateInfo info = {
      TYPE(COMPUTE_PIPELINE_CREATE_INFO),
      .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"}};
  const VkShaderModuleCreateInfo code = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = sizeof shader,
                                         .pCode = shader};
  require(vkCreateShaderModule(device, &code, NULL, &info.stage.module));
  const VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                             .pSetLayouts = &set_layout};
  require(vkCreatePipelineLayout(device, &layout, NULL, &info.layout));
  VkPipeline pipeline;
  require(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));

  const VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO)};
  VkCommandBufferAllocateInfo allocation = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                            .commandBufferCount = 1};
  require(vkCreateCommandPool(device, &pool, NULL, &allocation.commandPool));
  VkCommandBuffer commands;
  require(vkAllocateCommandBuffers(device, &allocation, &commands));
  const VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
  require(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, info.layout, 0, 1, &set, 0,
                          NULL);
  vkCmdDispatch(commands, 1, 1, 1);
  const VkMemoryBarrier to_host = {TYPE(MEMORY_BARRIER),
                                   .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &to_host, 0, NULL, 0, NULL);
  require(vkEndCommandBuffer(commands));

  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  const VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
  require(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  require(vkQueueWaitIdle(queue));
}

int main(void) {
  VkDevice device = open_device();
  uint32_t* steps = NULL;
  VkBuffer output = create_output(device, &steps);
  *steps = 0;
  run_one_workgroup(device, output);
  printf("expected 4 steps, got %u\n", *steps);
  return *steps != 4;
}
