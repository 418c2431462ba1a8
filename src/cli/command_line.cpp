#include "cdscore/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <deque>
#include <iostream>
#include <memory>
#include <set>

#include "cdscore/cli/catalogue.h"
#include "cdscore/cli/process.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/log.h"
#include "cdscore/result/versions.h"
#include "cdscore/slide/many_slides.h"

namespace cdscore {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

std::string HelpOf(const Option& option) {
  const Json value = option.get();
  std::string shown = value.is_string() ? value.get<std::string>() : Dump(value, -1);
  if (value.is_number()) shown = FormatNumber(value, 6);
  const bool silent = value.is_object() || value.empty() || shown.empty() || value.is_boolean();
  return option.help +
         (silent
              ? ""
              : " [" + ReplaceAll(ReplaceAll(ReplaceAll(shown, "\"", ""), "[", ""), "]", "") + "]");
}

// Options record their paths as absolute ones.
void AddFilesNamedIn(const Json& value, std::set<fs::path>& files) {
  if (value.is_structured()) {
    for (const Json& item : value) AddFilesNamedIn(item, files);
  } else if (value.is_string() && value.get<std::string>().starts_with('/')) {
    std::error_code missing;
    const fs::path file = fs::canonical(value.get<std::string>(), missing);
    if (!missing) files.insert(file);
  }
}

// One command as the parser sees it.
class Invocation {
 public:
  Invocation(CLI::App& app, std::unique_ptr<Command> command)
      : app_(app), command_(std::move(command)) {
    command_->Declare(options_);
    const size_t own = options_.All().size();
    output_.Declare(options_);
    process_.Declare(options_);
    for (size_t i = 0; i < options_.All().size(); ++i) AddFlag(options_.All()[i], i < own);
    config_ = app.add_option(command_->TakesConfigFirst() ? "config,--config" : "--config",
                             "A YAML or JSON file of these settings, or an earlier result")
                  ->type_name("FILE")
                  ->group(kCommonGroup);
  }

  bool WasCalled() const { return app_.parsed(); }

  int Run() {
    if (config_->count() > 0) config_file_ = ConfigFile::Read(config_->results().back());
    ApplyWhatWasGiven();
    command_->RecallSettings(output_);
    ApplyWhatWasGiven();
    output_.inputs = std::make_shared<std::set<fs::path>>(InputFiles());
    Outcome outcome;
    process_.Run([&] { outcome = command_->Run(output_); });
    if (!(std::cout << outcome.text << std::flush))
      throw Error("standard output cannot be written");
    return outcome.failed ? kFailed : 0;
  }

 private:
  static constexpr const char* kCommonGroup = "Every command";

  void ApplyWhatWasGiven() {
    if (config_file_) options_.Apply(*config_file_);
    Json flags = Json::object();
    for (const auto& [option, flag] : flags_) {
      if (flag->count() == 0) continue;
      const bool many =
          option->form == Option::Form::kList || option->form == Option::Form::kMapping;
      flags[option->key] = many ? Json(flag->results()) : Json(flag->results().back());
    }
    options_.Apply(flags, fs::current_path());
  }

  // Every file that an option names, and the config unless that is a result which is being
  // repeated.
  std::set<fs::path> InputFiles() const {
    std::set<fs::path> files;
    AddFilesNamedIn(options_.Record(), files);
    if (config_file_ && !config_file_->is_result)
      AddFilesNamedIn(fs::absolute(config_file_->path), files);
    return files;
  }

  void AddFlag(const Option& option, bool own) {
    if (option.form == Option::Form::kConfigOnly) return;
    const std::string name = (option.positional ? "" : "--") + ReplaceAll(option.key, "_", "-");
    const std::string help = HelpOf(option);
    const bool many = option.form == Option::Form::kList || option.form == Option::Form::kMapping;
    CLI::Option* flag = nullptr;
    if (option.form == Option::Form::kSwitch) {
      flag = app_.add_flag(option.get() == true ? name + ",!--no-" + name.substr(2) : name, help);
    } else {
      flag = app_.add_option(name, help)->type_name(option.placeholder);
    }
    if (many) {
      // A flag that took several values would swallow the slides that follow it.
      const bool greedy =
          option.positional || (std::ranges::none_of(options_.All(), &Option::positional) &&
                                !command_->TakesConfigFirst());
      flag->expected(1, -1)->allow_extra_args(greedy)->take_all();
    }
    if (!own) flag->group(kCommonGroup);
    flags_.emplace_back(&option, flag);
  }

  CLI::App& app_;
  std::unique_ptr<Command> command_;
  Output output_;
  ProcessSettings process_;
  Options options_;
  std::vector<std::pair<const Option*, CLI::Option*>> flags_;
  CLI::Option* config_ = nullptr;
  std::optional<ConfigFile> config_file_;
};

std::string VersionText() {
  const Json versions = Versions();
  std::vector<std::string> lines;
  for (const auto& [name, version] : versions.items())
    lines.push_back(name + " " + version.get<std::string>());
  return Join(lines, "\n");
}

int ParseAndRun(int argc, char** argv) {
  CLI::App app("Finds and scores immune cells on pathology slides.", "cdscore");
  app.set_version_flag("--version", VersionText, "Print the versions of cdscore and its libraries");
  app.require_subcommand(1);
  app.get_formatter()->column_width(34);
  std::deque<Invocation> invocations;
  std::vector<std::string> names;
  for (const CatalogueEntry& entry : Catalogue()) {
    const std::vector<std::string> words = CLI::detail::split(entry.name, ' ');
    CLI::App* parent = words.size() > 1 ? app.get_subcommand(words[0]) : &app;
    CLI::App* command = parent->add_subcommand(words.back(), entry.summary)->group(entry.section);
    command->footer(std::string("Example: cdscore ") + entry.example);
    command->require_subcommand(entry.make == nullptr ? 1 : 0);
    if (entry.make != nullptr) invocations.emplace_back(*command, entry.make());
    names.push_back(words[0]);
  }
  app.footer("Start with: cdscore demo");
  if (argc == 1) {
    std::cerr << app.help();
    return kWrongCall;
  }
  if (argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0) {
    throw UsageError(Format("{} is not a command; did you mean {}?", Quoted(argv[1]),
                            Quoted(Nearest(argv[1], names))));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "; see --help");
  }
  return std::ranges::find_if(invocations, &Invocation::WasCalled)->Run();
}

}  // namespace

int RunCommandLine(int argc, char** argv) {
  try {
    return ParseAndRun(argc, argv);
  } catch (const UsageError& error) {
    LogError(error.what());
    return kWrongCall;
  } catch (const std::exception& error) {
    LogError(MessageOf(error));
    return kFailed;
  }
}

}  // namespace cdscore
