package effect

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
)

// Programs that print their files, or their input, in some form.
const (
	selectors = "head tail sort uniq tac shuf less more" // keep whole lines
	printers  = "zcat nl rev fold fmt pr paste column expand unexpand iconv join comm strings od hexdump hd " +
		"bat batcat diff sdiff colordiff look json.tool"
)

// textProgram covers programs that print or change the text of files.
func (in *invocation) textProgram(name string) bool {
	args, r := in.args, in.runner
	switch {
	case name == "cat":
		r.Print(in.read(args.operands, howFile))
	case has("grep egrep fgrep zgrep ggrep rg ag ack", name):
		in.grep(name, args)
	case name == "sed" || name == "gsed":
		in.sed()
	case has("awk gawk mawk", name):
		in.awk()
	case name == "cut":
		text := in.read(args.operands, howFile)
		if args.text("-d --delimiter") == "=" && args.text("-f --fields") == "1" && !args.has("--complement") {
			text = in.without(text, holdsAssignments)
		}
		r.Print(r.Derive("", text))
	case name == "tr":
		r.Print(r.Subset("", in.stdin()))
	case has("jq yq gojq", name):
		in.query()
	case has("base64 base32 basenc xxd uudecode", name):
		text := in.read(args.operands, howFile)
		if args.has("-d -D --decode -r") || name == "uudecode" {
			text += in.tainted(source{kind: fromDecoder})
		}
		if output, given := args.value("-o --output"); given && name == "base64" {
			in.save(output, r.Derive("", text))
		} else {
			r.Print(r.Derive("", text))
		}
	case name == "openssl" && !args.is("s_client"):
		in.openssl()
	case has(selectors, name):
		in.mark(traitNeedsTerminal, has("less more", name) && r.ToTerminal() && !args.has("-V"))
		files := args.operands
		output, given := args.value("-o --output")
		if name == "uniq" && len(files) == 2 {
			files, output, given = files[:1], files[1], true
		}
		if text := r.Subset("", in.read(files, howFile)); given && has("sort uniq", name) {
			in.save(output, text)
		} else {
			r.Print(text)
		}
	case name == "envsubst":
		in.printVariablesIn(string(in.stdin()))
		r.Print(r.Derive("", in.stdin()))
	case has(printers, name):
		if text := in.read(args.operands, howFile); !strings.Contains(name, "diff") || !args.has("-q --brief") {
			r.Print(r.Derive("", text))
		}
	default:
		return false
	}
	return true
}

// read returns the content of files, or standard input if there are none.
func (in *invocation) read(files []shell.Word, how string) shell.Text {
	if len(files) == 0 {
		return in.stdin()
	}
	var content strings.Builder
	for _, file := range files {
		if file.Text == "-" {
			content.WriteString(string(in.stdin()))
		} else if stream, isStream := in.runner.ReadStream(file.Text); isStream {
			content.WriteString(stream.String())
		} else {
			for _, t := range in.targetsOf(file) {
				t.path = in.disk.throughLinks(t.path, true)
				_, text := in.readFile(t, how, in.Segment)
				content.WriteString(string(text))
			}
		}
	}
	return shell.Text(content.String())
}

// programAndFiles splits the operands of a program whose first one is a script, unless an option gives that.
func programAndFiles(args *arguments, inline, fromFile string) (program string, files []shell.Word) {
	if args.has(inline) || args.has(fromFile) || len(args.operands) == 0 {
		var lines []string
		for _, value := range args.values(inline) {
			lines = append(lines, value.String())
		}
		return strings.Join(lines, "\n"), args.operands
	}
	return args.operand(0), args.operands[1:]
}

func (in *invocation) grep(name string, args *arguments) {
	pattern, files := programAndFiles(args, "-e --regexp", "-f --file --files")
	recursive := !strings.HasSuffix(name, "grep") || args.has("-r -R --recursive")
	if len(files) == 0 && recursive && (in.runner.Stdin().Kind == shell.FromTerminal || args.has("-r -R --recursive --files")) {
		files = []shell.Word{shell.Plain(".")}
	}
	first := len(in.Effects)
	text := in.read(files, howSearch)
	for _, e := range in.Effects[first:] {
		e.Recursive = recursive
	}
	for _, include := range args.values("--include -g --glob --iglob") {
		for _, name := range slices.DeleteFunc(includedNames(include.String()), func(name string) bool { return !isSecretPattern(name) }) {
			t := in.targetAt(shell.Text(path.Base(name)), in.cmd.Dir)
			t.unmatched, t.wildcard = true, true
			_, content := in.readFile(t, howSearch, in.Segment)
			text += content
		}
	}
	switch {
	case args.has("-q --quiet --silent"):
	case args.has("-c --count --count-matches -l --files-with-matches --files-without-match --files") || args.has("-L") && name != "rg":
		in.runner.Print(in.list(listing{targets: in.filtered(files, []string{"-type", "f", someFiles}, -1)}))
	case args.has("-A -B -C --context --after-context --before-context --passthru"):
		in.runner.Print(in.runner.Subset("", text))
	case in.listingIn(text) != nil && len(in.runner.Labels(text)) == 0 && !args.has("-o --only-matching"):
		in.runner.Print(in.list(in.listingIn(text).narrowed(grepTest(name, pattern, args))))
	case args.has("-v --invert-match -z"):
		in.runner.Print(in.runner.Subset("", text))
	case args.has("-o --only-matching") && matchesOnlyItself(pattern):
		in.runner.Print(in.runner.Derive("", shell.Text(pattern)))
	case args.has("-o --only-matching") && matchesOnlyNames(pattern):
		in.runner.Print(in.without(text, holdsAssignments))
	default:
		in.runner.Print(in.filteredBy(pattern, text))
	}
}

// includedNames writes out the braces in a search's file pattern. One that excludes has no names.
func includedNames(pattern string) []string {
	if strings.HasPrefix(pattern, "!") {
		return nil
	}
	before, rest, _ := strings.Cut(pattern, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed {
		return []string{pattern}
	}
	names := strings.Split(choices, ",")
	for i, choice := range names {
		names[i] = before + choice + after
	}
	return names
}

func (in *invocation) sed() {
	args := in.args
	inPlace := args.has("-i --in-place")
	if inPlace && len(args.operands) > 1 && (args.operand(0) == "" || args.operand(0) == ".bak") { // BSD: sed -i '' …
		args = &arguments{options: args.options, operands: args.operands[1:]}
	}
	script, files := programAndFiles(args, "-e --expression", "-f --file")
	if inPlace {
		in.write(files, howEdit)
		return
	}
	first := len(in.Effects)
	text, quiet := in.read(files, howFile), args.has("-n --quiet --silent")
	if lines, isRange := printedLines(script); isRange && quiet && in.runner.ToTerminal() && len(files) == 1 && files[0].Verbatim() && files[0].Pattern == "" {
		for _, e := range in.Effects[first:] {
			e.alsoHow, e.lines = []string{howLines}, lines
		}
	}
	if pattern, selects := strings.CutSuffix(script, "/p"); selects && quiet && strings.HasPrefix(pattern, "/") {
		text = in.filteredBy(pattern[1:], text)
	} else if quiet && script == "$=" {
		text = ""
	} else if masksValues(script) {
		text = in.without(text, holdsAssignments)
	}
	in.runner.Print(in.runner.Derive("", text))
}

// printedLines reads a script such as "10,20p". Of several ranges it returns the span.
func printedLines(script string) (lines lineRange, isRange bool) {
	for command := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == ';' || r == '\n' }) {
		address, prints := strings.CutSuffix(strings.ReplaceAll(command, " ", ""), "p")
		from, to, spans := strings.Cut(address, ",")
		first, err := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		switch {
		case !prints || err != nil || spans && lastErr != nil && to != "$":
			return lines, false
		case !spans:
			last = first
		case to[0] == '+':
			last += first
		}
		if !isRange {
			lines = lineRange{first, last}
		} else if lines.first = min(lines.first, first); last == 0 || lines.last != 0 && last > lines.last {
			lines.last = last
		}
		isRange = true
	}
	return lines, isRange
}

func (in *invocation) awk() {
	program, files := programAndFiles(in.args, "", "-f --file")
	if in.args.text("-i --include") == "inplace" {
		in.write(files, howEdit)
		return
	}
	for _, call := range strings.Split(program, `system("`)[1:] {
		if command, _, literal := strings.Cut(call, `")`); literal && !strings.Contains(command, `"`) {
			in.runAside(shell.Plain(command), in.cmd.Dir)
		}
	}
	if _, named, reads := strings.Cut(program, "ENVIRON["); reads && strings.Contains(program, "print") {
		in.printVariablesIn(named)
	}
	text := in.read(files, howFile)
	tight := strings.ReplaceAll(program, " ", "")
	splitsAtEquals := in.args.text("-F --field-separator") == "=" || glob.Match(`BEGIN\{{,*;}FS={,OFS=}"="*`, tight) || slices.Contains(in.Options, "-v=FS==")
	if strings.Contains(tight, "inENVIRON)") && strings.Contains(program, "ENVIRON[") && strings.Contains(program, "print") {
		_, text = in.readEnvironment(in.Segment)
	} else if tight == "END{printNR}" {
		text = ""
	} else if splitsAtEquals && printsOnlyFirstField(tight) {
		text = in.without(text, holdsAssignments)
	} else if pattern, selects := awkSelector(tight); selects {
		text = in.filteredBy(pattern, text)
	}
	in.runner.Print(in.runner.Derive("", text))
}

// query covers jq and yq.
func (in *invocation) query() {
	var words []shell.Word
	var given shell.Text
	for i := 1; i < len(in.words); i++ {
		if option := in.words[i].String(); has("--arg --argjson --slurpfile --rawfile", option) && i+2 < len(in.words) {
			if i += 2; strings.HasSuffix(option, "file") {
				given += in.read(in.words[i:i+1], howFile)
			} else {
				given += in.words[i].Text
			}
		} else if !has("eval e eval-all ea", in.words[i].String()) {
			words = append(words, in.words[i])
		}
	}
	args := in.parse("jq", words)
	program, files := programAndFiles(&args, "", "-f --from-file")
	if args.has("-i --inplace") && in.Head == "yq" {
		in.write(files, howEdit)
		return
	}
	if strings.Contains(program, "$ENV.") || strings.HasPrefix(program, "env.") {
		in.printVariablesIn(program)
	}
	text := given + in.read(files, howFile)
	stages := splitOutsideBrackets(strings.ReplaceAll(program, " ", ""), "|")
	if has("env $ENV", stages[0]) && len(stages) > 1 && glob.Match(`{\{,.[A-Z]}*`, stages[1]) {
		in.printVariablesIn(program)
	} else if has("env $ENV", stages[0]) {
		_, text = in.readEnvironment(in.Segment)
	}
	if showsNoValues(stages) {
		text = ""
	}
	in.runner.Print(in.runner.Derive("", text))
}

func (in *invocation) openssl() {
	args := in.args
	var text shell.Text
	if args.is("base64, enc") || args.is("rsa, pkey, ec, pkcs8, pkcs12") && !args.has("-pubout -pubin -nokeys") && (!args.has("-noout") || args.has("-text")) {
		text = in.read(args.values("-in"), howFile)
	}
	if args.has("-d") {
		text += in.tainted(source{kind: fromDecoder})
	}
	first := len(in.Effects)
	in.save(args.output("-out"), in.runner.Derive("", text))
	for _, e := range in.Effects[first:] {
		if !in.Workspace.Exists(e.Path) && !slices.Contains(e.alsoHow, howSeed) {
			e.alsoHow = append(e.alsoHow, howSeed) // a new key overwrites nothing
		}
	}
}
