package effect

import (
	"slices"
	"strings"

	"example.com/steer/internal/shell"
)

var xargsGrammar = grammar{
	valued: "-I -n -P -L -s -d -E -a -J -j --jobs --max-args --max-procs --delimiter --arg-file", optional: "-i --replace -l -e",
}

// xargs follows the command that xargs or parallel runs on its input.
func (a *analyser) xargs(cmd *shell.Command, head string) bool {
	var options arguments
	words := cmd.Words[1:]
	for len(words) > 0 && isOption(words[0].String()) {
		words = words[options.readOption(&xargsGrammar, &xargsGrammar, words):]
	}
	input := a.stdin()
	if file, given := options.value("-a --arg-file"); given {
		input = ""
		for _, t := range a.targets(file, cmd.Dir) {
			_, input = a.readFile(t, howFile, nil)
		}
	}
	placeholder := options.text("-I -J -i --replace")
	if placeholder == "" && (options.has("-i --replace") || head == "parallel" && slices.ContainsFunc(words, holds("{}"))) {
		placeholder = "{}"
	}
	items := a.items(input, placeholder != "" || options.has("-0 --null -d --delimiter"))
	if i := slices.IndexFunc(words, func(w shell.Word) bool { return w.Text == ":::" }); i >= 0 && head == "parallel" {
		words, items = words[:i], words[i+1:]
	}
	if len(words) == 0 {
		words = []shell.Word{shell.Plain("echo")}
	}
	next := withWords(cmd, slices.Concat(words, items))
	next.Wrappers = append(slices.Clip(cmd.Wrappers), head)
	a.runner.WithStdin(shell.Input{Kind: shell.FromFile}, func() {
		if placeholder == "" && head != "parallel" {
			a.runRepeated(next)
			return
		}
		for _, item := range items {
			each := withWords(next, substitute(words, placeholder, item))
			if placeholder == "" {
				each.Words = append(slices.Clip(words), item)
			}
			if head == "parallel" && len(words) == 1 {
				a.runner.RunScript(each, shell.Script{Text: shell.Join(each.Words), Optional: true})
			} else {
				a.runRepeated(each)
			}
		}
	})
	return true
}

// runRepeated follows, once, a command that runs any number of times, so that its output can't be known.
func (a *analyser) runRepeated(cmd *shell.Command) {
	a.Run(cmd)
	a.printUnknown()
}

func holds(part string) func(shell.Word) bool {
	return func(w shell.Word) bool { return strings.Contains(w.String(), part) }
}

// items splits input into arguments: by lines, or else by blanks.
func (a *analyser) items(input shell.Text, byLine bool) []shell.Word {
	if !input.Known() || strings.ContainsAny(string(input), `'"\`) {
		return []shell.Word{{Text: a.runner.Subset("{}", input), Matched: true}}
	}
	fields := strings.Fields(string(input))
	if byLine {
		fields = strings.FieldsFunc(string(input), func(r rune) bool { return r == '\n' || r == 0 })
	}
	items := make([]shell.Word, len(fields))
	for i, field := range fields {
		items[i] = shell.Word{Text: shell.Text(field), Matched: len(fields) > 1}
	}
	a.runner.Step(len(items))
	return items
}

// substitute puts item in place of a placeholder. The words stay rewritable around it.
func substitute(words []shell.Word, placeholder string, item shell.Word) []shell.Word {
	changed := slices.Clone(words)
	for i, word := range changed {
		if placeholder != "" && strings.Contains(word.String(), placeholder) {
			changed[i] = word.ReplaceAll(placeholder, item)
		}
	}
	return changed
}
