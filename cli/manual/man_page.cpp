#include <fmt/format.h>

#include "cli/manual/manual.h"
#include "core/os/host.h"
#include "core/text/text.h"

namespace gpuvet::cli {
namespace {

/// In roff, a line that starts with a dot or an apostrophe is a request, and \& prevents that.
std::string roff(const std::string& text) {
  const std::string escaped = replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
  return "\\&" +
         replace_all(replace_all(replace_all(escaped, "'", "\\(aq"), "`", "\\(ga"), "\n", "\n\\&");
}

std::string example(const std::string& footer) {
  return footer.empty() ? "" : fmt::format(".PP\n.nf\n{}\n.fi\n", roff(footer));
}

/// The commands that take flags from the table, by their full names.
using Commands = std::vector<std::pair<std::string, Cmd>>;

std::string command_sections(const CommandSpec& parent, const std::string& prefix,
                             Commands& commands) {
  std::string text;
  for (const CommandSpec& command : parent.subcommands) {
    const std::string name = prefix + command.name;
    if (!command.subcommands.empty()) {
      text += command_sections(command, name + ' ', commands);
      continue;
    }
    std::string usage = "gpuvet " + name;
    std::string arguments;
    for (const auto& [argument, help, takes_many] : command.arguments) {
      usage += fmt::format(" {}{}", argument, takes_many ? "..." : "");
      arguments += fmt::format(".TP\n.I {}\n{}.\n", argument, roff(help));
    }
    text += fmt::format(".SS {}\n{}.\n", usage, roff(command.description));
    if (command.id == Cmd::none) {
      text += roff(fmt::format("For its flags, run gpuvet {} --help.", name)) + '\n';
    } else {
      commands.emplace_back(name, command.id);
    }
    text += arguments + example(command.footer);
  }
  return text;
}

std::string flag_sections(const Commands& commands) {
  std::string text;
  std::string group;
  for (const Flag& flag : all_flags()) {
    std::vector<std::string> names;
    for (const auto& [name, id] : commands) {
      if (is_in(id, flag.commands)) {
        names.push_back(name);
      }
    }
    if (names.empty() || flag.help.empty()) {
      continue;
    }
    if (std::exchange(group, flag.group) != flag.group) {
      text += fmt::format(".SS {}\n", flag.group);
    }
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n.br\nCommands: {}.\n",
                        roff(replace_all(flag.name, ",", ", ")), roff(flag.value),
                        roff(describe(flag)), join(names, ", "));
  }
  return text;
}

}  // namespace

std::string man_page(const CommandSpec& program) {
  Commands commands;
  const std::string sections = command_sections(program, "", commands);
  return fmt::format(R"(.TH GPUVET 1 "" "gpuvet {}"
.ad l
.nh
.SH NAME
gpuvet \- test a GPU compute stack
.SH SYNOPSIS
.B gpuvet
.IR COMMAND " [" FLAG ...]
.SH DESCRIPTION
{}
{}.SH COMMANDS
{}.SH FLAGS
A flag overrides its environment variable, which is given in brackets.
{}.SH SEE ALSO
The full manual is in the docs folder of the source and of the tarball.
)",
                     gpuvet_version(), roff(program.description), example(program.footer), sections,
                     flag_sections(commands));
}

}  // namespace gpuvet::cli
