package effect

import (
	"path"
	"slices"
	"strings"

	"example.com/steer/internal/glob"
	"example.com/steer/internal/shell"
	"example.com/steer/internal/sqltext"
)

const (
	databaseClients = "psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb clickhouse clickhouse-client cockroach " +
		"sqlcmd sqlplus cqlsh mongo mongosh redis-cli valkey-cli usql bq snowsql turso"
	editors       = "vi vim nvim view ex ed nano pico emacs micro joe hx"
	localClusters = "{kind-*,kind,minikube,docker-desktop,docker-for-desktop,k3d-*,rancher-desktop,orbstack,colima*,microk8s}"
	maxKubeconfig = 1 << 20
)

// otherProgram marks what can be told of a program whose effects aren't listed.
func (in *invocation) otherProgram(name string) {
	args, typed := in.args, in.runner.Stdin().Kind == shell.FromTerminal
	switch {
	case has(databaseClients, name) || has("wrangler prisma supabase manage.py rails", name) && args.is("d1 execute, db execute, db query, dbshell, dbconsole"):
		in.databaseClient()
	case has("kubectl oc helm", name):
		in.mark(traitLocalCluster, glob.Match(localClusters, in.clusterContext()))
	case name == "steer" && args.is("trash"):
		in.remove(args.operands, howTrash, args.has("-r -R --recursive"))
	case has(editors, name):
		in.write(slices.DeleteFunc(slices.Clone(args.operands), func(w shell.Word) bool { return strings.HasPrefix(w.String(), "+") }), howEdit)
		in.mark(traitNeedsTerminal, typed && !args.has("-c -e -E -s -S -l -v -h --headless --batch --script --eval --health") &&
			!slices.ContainsFunc(in.Operands, func(arg string) bool { return strings.HasPrefix(arg, "+") && strings.Contains(arg, "q") }))
	case has("htop btop tig lazygit fzf ncdu ranger visudo", name):
		in.mark(traitNeedsTerminal, !args.has("-f --filter -c -o"))
	case name == "hyperfine":
		for _, text := range append(args.values("-p --prepare -s --setup -c --cleanup"), args.operands...) {
			in.runAside(text, in.cmd.Dir)
		}
	case name == "script": // without a command, it starts a shell
		in.mark(traitWaitsForInput, typed && !args.has("-h -V"))
	case name == "top":
		in.mark(traitNeedsTerminal, !args.has("-b -l"))
	case name == "crontab":
		in.mark(traitNeedsTerminal, args.has("-e"))
	case has("wipefs blkdiscard mkswap", name) && (name != "wipefs" || args.has("-a --all -o") && !args.has("-n --no-act")),
		name == "sgdisk" && args.has("-Z -z --zap --zap-all -o --clear"):
		in.write(args.operands, howReplace)
	}
	in.printUnknown()
}

// databaseClient looks at the statements in a client's arguments and input.
func (in *invocation) databaseClient() {
	input := in.runner.Stdin()
	candidates := []shell.Text{input.Word.Text}
	for _, operand := range in.args.operands {
		candidates = append(candidates, operand.Text)
		if has("redis-cli valkey-cli", in.Head) {
			break // the rest are that command's arguments
		}
	}
	for _, o := range in.args.options {
		candidates = append(candidates, o.value.Text)
		if written := in.disk.files[in.targetAt(o.value.Text, in.cmd.Dir).key()]; written != nil && o.hasValue {
			candidates = append(candidates, shell.Text(written.content.String()))
		}
	}
	for _, level := range in.Subcommand {
		candidates = append(candidates, shell.Text(level))
	}
	in.mark(traitErasesData, slices.ContainsFunc(candidates, func(statements shell.Text) bool {
		_, found := sqltext.Destructive(statements.Fill("x"))
		return found
	}))
	in.mark(traitWaitsForInput, input.Kind == shell.FromTerminal && has("psql mysql mariadb sqlite3 mongosh", in.Head) &&
		len(in.Operands) < 2 && !strings.HasSuffix(in.args.operand(0), ".js") && !in.args.has("-c --command -f --file -e --execute --eval -l --list -V --version -version") && !in.is(traitHelp))
}

// clusterContext returns the Kubernetes context that a command would use, or "".
func (in *invocation) clusterContext() string {
	if context, given := in.args.value("--context --kube-context"); given {
		return context.String()
	}
	if in.args.is("config use-context") {
		in.kubeContext = in.Args[len(in.Args)-1]
	}
	if in.kubeContext != "" || in.remote || in.args.has("-s --server --cluster --kube-apiserver") {
		return in.kubeContext
	}
	file, given := in.args.value("--kubeconfig")
	if !given {
		if file.Text, given = in.env("KUBECONFIG"); !given {
			file.Text = shell.Literal(in.Workspace.Getenv("KUBECONFIG"))
		}
	}
	if file.Text == "" {
		file.Text = shell.Literal(path.Join(in.Workspace.Home, ".kube", "config"))
	}
	first, _, _ := strings.Cut(file.String(), ":")
	data, _ := in.Workspace.ReadFile(in.targetAt(shell.Text(first), in.cmd.Dir).path, maxKubeconfig)
	for line := range strings.Lines(string(data)) {
		if context, found := strings.CutPrefix(line, "current-context:"); found {
			return strings.Trim(context, " \t\r\n\"'")
		}
	}
	return ""
}
