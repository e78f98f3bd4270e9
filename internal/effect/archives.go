package effect

import (
	"slices"
	"strings"

	"example.com/steer/internal/shell"
)

// archiver covers programs that pack files, through which a secret still flows.
func (in *invocation) archiver(name string) bool {
	args := in.args
	switch name {
	case "tar", "bsdtar", "gtar":
		in.tar()
	case "zip", "7z", "7za":
		operands := args.operands
		if i := slices.IndexFunc(in.Args, func(arg string) bool { return has("-x --exclude", arg) }); i >= 0 && name == "zip" { // every word after it is excluded
			operands = in.parse(name, in.words[1:i+1]).operands
		}
		if name != "zip" && args.operand(0) != "a" {
			in.runsUnseen()
		} else if operands = operands[strings.Count(name, "7"):]; len(operands) > 1 {
			in.save(operands[0], in.runner.Derive("", in.read(operands[1:], howFile)))
			if name == "zip" && args.has("-m --move") {
				in.remove(operands[1:], howMove, true)
			}
		}
	case "gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz", "zstd":
		content := in.runner.Derive("", in.read(args.operands, howFile))
		if len(args.operands) == 0 || args.has("-c --stdout") {
			in.runner.Print(content)
		} else if !args.has("-k --keep -l --list -t --test") && name != "zstd" {
			in.remove(args.operands, howMove, false)
		}
	default:
		return false
	}
	return true
}

func (in *invocation) tar() {
	args := in.args
	if words := in.words[1:]; len(words) > 0 && !strings.HasPrefix(words[0].String(), "-") { // tar czf …
		args = new(in.parse("tar", append([]shell.Word{shell.Plain("-" + words[0].String())}, words[1:]...)))
	}
	if !args.has("-c --create -r --append -u --update") {
		in.runsUnseen()
		in.printUnknown()
		return
	}
	members := slices.Clone(args.operands)
	if dir, given := args.value("-C --directory"); given {
		for i, member := range members {
			if !strings.HasPrefix(member.String(), "/") {
				members[i] = shell.Word{Text: dir.Text + "/" + member.Text}
			}
		}
	}
	in.save(args.output("-f --file"), in.runner.Derive("", in.read(members, howFile)))
	if args.has("--remove-files") {
		in.remove(members, howMove, true)
	}
}
