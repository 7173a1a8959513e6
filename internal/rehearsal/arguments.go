package rehearsal

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// undefinedFlag is how the flag package, and so Terraform too, refuses an option.
const undefinedFlag = "flag provided but not defined:"

// Arguments are those options of a plan that choose what it does. Any other
// could name a file to write, such as the real state.
type Arguments struct {
	variables, parallelism, others []string
}

// ParseArguments reads the plan's arguments from the variables that Terraform would read, and then from args.
func ParseArguments(args []string, getenv func(string) string) (Arguments, error) {
	var parsed Arguments
	for _, variable := range []string{"TF_CLI_ARGS_plan", "TF_CLI_ARGS"} {
		words, err := splitWords(getenv(variable))
		if err == nil {
			err = parsed.add(words)
		}
		if err != nil {
			return parsed, fmt.Errorf("%s: %w", variable, err)
		}
	}
	return parsed, parsed.add(args)
}

func (a *Arguments) add(args []string) error {
	flags := flag.NewFlagSet("plan", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	define := func(kind func(string, string, func(string) error), list *[]string, names ...string) {
		for _, name := range names {
			kind(name, "", func(value string) error {
				*list = append(*list, "-"+name+"="+value)
				return nil
			})
		}
	}
	define(flags.Func, &a.variables, "var", "var-file")
	define(flags.Func, &a.parallelism, "parallelism")
	define(flags.Func, &a.others, "target", "target-file", "exclude", "exclude-file", "replace", "invoke")
	define(flags.BoolFunc, &a.others, "destroy", "refresh", "refresh-only")
	var dropped []string
	define(flags.Func, &dropped, "out", "lock-timeout")
	define(flags.BoolFunc, &dropped, "input", "lock", "detailed-exitcode")
	define(flags.BoolFunc, &dropped, "json", "no-color", "compact-warnings", "concise")

	if err := flags.Parse(args); err != nil {
		return errors.New(strings.Replace(err.Error(), undefinedFlag, "a rehearsal's plan cannot take", 1))
	}
	if flags.NArg() > 0 {
		return errors.New("each argument of the plan must be an option, such as -var-file=FILE")
	}
	return nil
}

func (a Arguments) forPlan() []string { return slices.Concat(a.variables, a.parallelism, a.others) }

// forApply repeats the variables only if the saved plan lacks some, since older releases refuse them.
func (a Arguments) forApply(withVariables bool) []string {
	if withVariables {
		return slices.Concat(a.variables, a.parallelism)
	}
	return slices.Clone(a.parallelism)
}

var (
	shellWord = regexp.MustCompile(`(?s)(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+`)
	quoting   = regexp.MustCompile(`(?s)'[^']*'|"(?:\\.|[^"\\])*"|\\.`)
	escape    = regexp.MustCompile(`(?s)\\(.)`)
)

// splitWords takes quotes and backslashes as Terraform does in TF_CLI_ARGS.
func splitWords(text string) ([]string, error) {
	if strings.TrimSpace(shellWord.ReplaceAllString(text, "")) != "" {
		return nil, errors.New("a quote is not closed")
	}
	words := shellWord.FindAllString(text, -1)
	for i, word := range words {
		words[i] = quoting.ReplaceAllStringFunc(word, unquote)
	}
	return words, nil
}

func unquote(text string) string {
	switch text[0] {
	case '\'':
		return text[1 : len(text)-1]
	case '"':
		return escape.ReplaceAllString(text[1:len(text)-1], "$1")
	}
	return text[1:]
}
