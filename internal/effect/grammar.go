package effect

import (
	"slices"
	"strings"

	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
)

// grammar is how a program reads its arguments. Lists are separated by spaces,
// and those of subcommands, which hold spaces, by commas.
type grammar struct {
	names string // programs; or "program subcommand", which then takes over

	valued   string // options that take a value, attached or as the next word
	optional string // options that take a value only if it is attached
	long     string // other long options, so that their abbreviations are completed

	// A program has subcommands if either of these is set. Its first operand is
	// one, and so is each next operand while the subcommand so far is one of
	// groups. With depth, up to that many plain words are also offered as levels,
	// for programs with too many groups to list; they stay operands.
	groups string
	depth  int

	style style
}

type style uint8

const (
	wordOptions  style = 1 << iota // -name is one option, not a cluster
	optionsFirst                   // the first operand ends the options
	abbreviates                    // --for means --force
	unfamiliar                     // nothing is known, so -abc may be either
)

// unknownProgram is the best guess for a program in no table.
var unknownProgram = grammar{depth: 2, style: unfamiliar}

func (a *analyser) grammarOf(name string) *grammar {
	if g, cached := a.grammars[name]; cached {
		return g
	}
	var found *grammar
	separator := byte(' ')
	if strings.Contains(name, " ") {
		separator = ','
	}
	for _, table := range [...][]grammar{fileGrammars, textGrammars, gitGrammars, networkGrammars, toolGrammars, opsGrammars} {
		if i := slices.IndexFunc(table, func(g grammar) bool { return g.isFor(name, separator) }); i >= 0 {
			found = &table[i]
			break
		}
	}
	if a.grammars == nil {
		a.grammars = map[string]*grammar{}
	}
	a.grammars[name] = found
	return found
}

// isFor tells rows of programs from rows of subcommands, whose names end in a comma.
func (g *grammar) isFor(name string, separator byte) bool {
	return strings.HasSuffix(g.names, ",") == (separator == ',') && inList(g.names, name, separator)
}

// has reports whether a space-separated list holds word.
func has(list, word string) bool { return inList(list, word, ' ') }

// hasPhrase reports whether a comma-separated list holds phrase.
func hasPhrase(list, phrase string) bool { return inList(list, phrase, ',') }

func inList(list, item string, separator byte) bool {
	for from := 0; item != ""; {
		i := strings.Index(list[from:], item)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(item)
		before := strings.TrimSuffix(list[:start], " ")
		starts := start == 0 || list[start-1] == separator || before != "" && before[len(before)-1] == separator
		if starts && (end == len(list) || list[end] == separator) {
			return separator != ' ' || !strings.Contains(item, " ")
		}
		from = start + 1
	}
	return false
}

// complete returns the long option that name abbreviates, if only one fits.
func (g *grammar) complete(name string) string {
	if g.style&abbreviates == 0 || len(name) < 3 {
		return name
	}
	completed := ""
	for _, list := range [...]string{g.valued, g.optional, g.long} {
		for option := range strings.FieldsSeq(list) {
			switch {
			case option == name:
				return name
			case !strings.HasPrefix(option, name):
			case completed == "":
				completed = option
			default:
				completed = "ambiguous"
			}
		}
	}
	if strings.HasPrefix(completed, "--") {
		return completed
	}
	return name
}

// arguments are a program's words, sorted by its grammar.
type arguments struct {
	options    []option
	operands   []shell.Word
	subcommand []string
	dashes     int // how many operands came before "--"; -1 without one
	dashesAt   int // the index of "--" among the words
}

type option struct {
	name     string
	value    shell.Word
	hasValue bool
}

// has reports whether any of a space-separated list of options is given.
func (p *arguments) has(names string) bool {
	return slices.ContainsFunc(p.options, func(o option) bool { return has(names, o.name) })
}

// values returns the value of each use of the options.
func (p *arguments) values(names string) []shell.Word {
	var values []shell.Word
	for _, o := range p.options {
		if o.hasValue && has(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

// value returns the value that wins among the options.
func (p *arguments) value(names string) (value shell.Word, given bool) {
	values := p.values(names)
	if len(values) == 0 {
		return value, false
	}
	return values[len(values)-1], true
}

// output returns the file that the options name, or "-" for standard output.
func (p *arguments) output(names string) shell.Word {
	if file, given := p.value(names); given {
		return file
	}
	return shell.Plain("-")
}

func (p *arguments) text(names string) string {
	value, _ := p.value(names)
	return value.String()
}

// operand returns the text of an operand, or "".
func (p *arguments) operand(i int) string {
	if i < len(p.operands) {
		return p.operands[i].String()
	}
	return ""
}

// is reports whether some level of the subcommand is in a comma-separated list.
func (p *arguments) is(subcommands string) bool {
	return slices.ContainsFunc(p.subcommand, func(level string) bool { return hasPhrase(subcommands, level) })
}

// parse sorts a program's arguments.
func (a *analyser) parse(program string, args []shell.Word) arguments {
	g := a.grammarOf(program)
	if g == nil {
		g = &unknownProgram
	}
	root, parsed := g, arguments{dashes: -1}
	level, wantsLevel := "", g.groups != "" || g.depth > 0
	for i := 0; i < len(args); i++ {
		text := args[i].String()
		if text == "--" {
			parsed.dashes, parsed.dashesAt = len(parsed.operands), i
			parsed.operands = append(parsed.operands, args[i+1:]...)
			break
		}
		if isOption(text) {
			i += parsed.readOption(g, root, args[i:]) - 1
			continue
		}
		if wantsLevel && (text != "" && text[0] == '+' && level == "" || a.standsForOptions(args[i])) { // cargo +nightly
			continue
		}
		if wantsLevel = wantsLevel && isCommandWord(text); wantsLevel {
			exact := root.style&unfamiliar == 0 && (level == "" || hasPhrase(root.groups, level))
			level = strings.TrimPrefix(level+" "+text, " ")
			parsed.subcommand = append(parsed.subcommand, level)
			wantsLevel = hasPhrase(root.groups, level) || len(parsed.subcommand) < root.depth
			if root != &unknownProgram {
				if own := a.grammarOf(program + " " + level); own != nil {
					g = own
				}
			}
			if exact {
				continue
			}
		}
		if g.style&optionsFirst != 0 {
			parsed.operands = append(parsed.operands, args[i:]...)
			break
		}
		if parsed.operands == nil {
			parsed.operands = make([]shell.Word, 0, len(args)-i)
		}
		parsed.operands = append(parsed.operands, args[i])
	}
	return parsed
}

// standsForOptions reports whether an unknown word says by its name that it holds options, as $SSH_OPTS does.
func (a *analyser) standsForOptions(word shell.Word) bool {
	return isUnknown(word) && word.Text.Fill("") == "" &&
		glob.Match("$*{opt,opts,options,args,flags,params,compose_files}{,\\}}", strings.ToLower(a.runner.Show(word.Text)))
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// isCommandWord tells a subcommand from a path, a URL or a value.
func isCommandWord(word string) bool {
	return word != "" && len(word) < 64 && !strings.ContainsFunc(word, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_' && r != ':'
	})
}

// readOption reads the option that starts args, and returns how many words it
// takes. The program's own options stay valid after a subcommand.
func (p *arguments) readOption(g, root *grammar, args []shell.Word) int {
	word, text := args[0], args[0].String()
	takesValue := func(name string) bool {
		return has(g.valued, name) || g != root && strings.HasPrefix(name, "--") && has(root.valued, name)
	}
	withNext := func(name string) int {
		if len(args) == 1 {
			p.options = append(p.options, option{name: name})
			return 1
		}
		p.options = append(p.options, option{name, args[1], true})
		return 2
	}
	name, _, attached := strings.Cut(text, "=")
	if text[1] == '-' || g.style&wordOptions != 0 || len(name) > 2 && (takesValue(name) || has(g.long, name)) {
		switch full := g.complete(name); {
		case attached:
			p.options = append(p.options, option{full, word.Slice(len(name) + 1), true})
		case takesValue(full):
			return withNext(full)
		default:
			p.options = append(p.options, option{name: full})
		}
		return 1
	}
	if g.style&unfamiliar != 0 && len(text) > 2 {
		whole := option{name: name, hasValue: attached}
		if attached {
			whole.value = word.Slice(len(name) + 1)
		}
		p.options = append(p.options, whole)
	}
	for i := 1; i < len(text) && text[i] < 0x80 && text[i] != '=' && i < 64; i++ {
		letter := "-" + text[i:i+1]
		valued := takesValue(letter)
		switch {
		case i+1 < len(text) && (valued || has(g.optional, letter)):
			if text[i+1] == '=' && i+2 < len(text) && g.style&abbreviates == 0 { // -n=prod
				i++
			}
			p.options = append(p.options, option{letter, word.Slice(i + 1), true})
			return 1
		case valued:
			return withNext(letter)
		}
		p.options = append(p.options, option{name: letter})
	}
	return 1
}
