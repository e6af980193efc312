#include "core/text/junit.h"

#include <algorithm>
#include <sstream>

#include <pugixml.hpp>

#include "core/text/text.h"

namespace gpuvet::junit {
namespace {

void set_text(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = printable(text).c_str();
}

void append_suite(pugi::xml_node root, const TestSuite& suite) {
  pugi::xml_node node = root.append_child("testsuite");
  set_text(node, "name", suite.name);
  node.append_attribute("tests") = suite.cases.size();
  node.append_attribute("failures") =
      std::ranges::count(suite.cases, Status::failed, &TestCase::status);
  node.append_attribute("errors") = 0;
  node.append_attribute("skipped") =
      std::ranges::count(suite.cases, Status::skipped, &TestCase::status);
  for (const TestCase& test : suite.cases) {
    pugi::xml_node child = node.append_child("testcase");
    set_text(child, "classname", suite.name);
    set_text(child, "name", test.name);
    if (test.status != Status::passed) {
      pugi::xml_node detail =
          child.append_child(test.status == Status::failed ? "failure" : "skipped");
      set_text(detail, "message", test.label + std::string(first_line(test.message)));
      detail.text() = printable(test.message).c_str();
    }
  }
}

}  // namespace

std::string to_xml(const std::vector<TestSuite>& suites) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  const pugi::xml_node root = document.append_child("testsuites");
  for (const TestSuite& suite : suites) {
    append_suite(root, suite);
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace gpuvet::junit
