package effect

import (
	"path"
	"slices"
	"strings"

	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
)

func isRemotePath(word shell.Word) bool {
	before, _, found := strings.Cut(word.String(), ":")
	return found && before != "" && !strings.Contains(before, "/")
}

// remoteCopy covers scp, rsync and the cloud tools' copies, in either direction or in none.
func (in *invocation) remoteCopy(name string, operands []shell.Word) {
	if len(operands) < 2 || in.is(traitDryRun) || name == "rsync" && in.args.has("-n") {
		return
	}
	sources, destination := operands[:len(operands)-1], operands[len(operands)-1]
	if in.args.has("--remove-source-files") || name == "rclone" && in.args.is("move, moveto") {
		defer func() { in.remove(slices.DeleteFunc(slices.Clone(sources), isRemotePath), howMove, true) }()
	}
	if isRemotePath(destination) {
		in.send(destination.Text, in.read(sources, howFile))
		return
	}
	mirrors := name == "rclone" && in.args.is("sync") || slices.ContainsFunc(in.Flags, func(flag string) bool { return strings.HasPrefix(flag, "--del") })
	for _, to := range in.targetsOf(destination) {
		for _, from := range sources {
			if !in.runner.Step(1) {
				return
			}
			into := to
			if name := from.String(); (in.isDir(to) || to.slash) && !strings.HasSuffix(name, "/") && name != "." {
				into = to.child(path.Base(name[strings.LastIndexByte(name, ':')+1:]))
			}
			if mirrors {
				in.mirror(into)
			}
			if isRemotePath(from) {
				answer := in.send(from.Text)
				in.setContent(in.writeFile(into, howCopy, in.Segment), answer)
				continue
			}
			for _, local := range in.targetsOf(from) {
				in.transfer("cp", local, into)
			}
		}
	}
}

// mirror adds the delete of a copy that removes whatever its source lacks.
func (in *invocation) mirror(folder target) {
	folder.slash = true
	words := []string{"-mindepth", "1"}
	for _, kept := range in.args.values("--exclude") {
		name, onlyFolders := strings.CutSuffix(kept.String(), "/")
		if words = append(words, "-name", name); onlyFolders {
			words = append(words, "-type", "d")
		}
		words = append(words, "-prune", "-o")
	}
	if len(words) > 2 && folder.onDisk() && !in.args.has("--delete-excluded --include --include-from -f --filter") {
		folder.filter = &filter{root: folder.path, written: ".", words: append(words, "-print"), action: len(words)}
	}
	in.add(&Effect{Kind: kindDelete, How: howRemove, target: folder, Recursive: true}, in.Segment)
}

// cloudCopy covers the cloud tools' uploads and downloads. It reports whether it has worked out what the command prints.
func (in *invocation) cloudCopy(name string) bool {
	args := in.args
	verb := slices.IndexFunc(in.Args, func(arg string) bool {
		return has("cp mv sync rsync copy copyto move moveto scp put rcat cat purge", arg)
	})
	var operands []shell.Word
	if verb >= 0 {
		operands = args.operands[1+slices.IndexFunc(args.operands, func(w shell.Word) bool { return w.String() == in.Args[verb] }):]
	}
	switch {
	case name == "aws" && args.is("s3api put-object") && args.has("--body"), name == "az" && args.is("storage blob upload") && args.has("-f --file"):
		in.upload("a bucket", in.Segment, in.read(args.values("--body -f --file"), howFile))
	case len(operands) == 0 || has("kubectl oc", name) && !args.is("cp"):
	case in.Args[verb] == "rcat":
		in.send(operands[0].Text, in.stdin())
	case in.Args[verb] == "purge":
		in.remove(slices.DeleteFunc(slices.Clone(operands), isRemotePath), howRemove, true)
	case isRemotePath(operands[0]) && (in.Args[verb] == "cat" || operands[len(operands)-1].Text == "-"):
		in.runner.Print(in.send(operands[0].Text))
		return true
	case has("kubectl oc", name) && glob.Match(localClusters, in.clusterContext()):
	default:
		in.remoteCopy(name, operands)
	}
	return false
}
