package effect

import (
	"path"
	"slices"
	"strings"

	"example.com/steer/internal/shell"
)

// wrapper is a program that runs the command in its arguments.
type wrapper struct {
	names    string
	commands string // its subcommands that do so, separated by commas; empty if it always does
	own      string // its other subcommands, which are not programs to run

	valued string // options that take a value
	skip   int    // operands before the command
	script string // options whose value is shell text to run
	chdir  string // options that name the command's folder
	inert  string // options with which it runs nothing

	traits wrapperTraits
}

type wrapperTraits uint8

const (
	assigns      wrapperTraits = 1 << iota // NAME=value may come before the command
	joins                                  // its words are joined and given to a shell
	afterDashes                            // the command is what follows "--"
	afterCommand                           // or what follows -c or --command
	visible                                // it does enough itself to be a segment too
	elsewhere                              // the command runs on another machine or in a container
	fetches                                // the command may be named package@version
)

const (
	packageOptions = "-p --package --filter -F -C --dir --cwd --prefix -w --workspace --registry --cache"
	uvOptions      = "--with --from -p --python --project --directory --group --extra --package --env-file --index --with-requirements --spec " +
		"--only-group --no-group --with-editable --index-url --config-file --cache-dir"
	dockerOptions = "-H --host --context -f --file -p --project-name --publish --profile --env-file -e --env -u --user -w --workdir " +
		"-v --volume --mount --name --network --net --entrypoint --platform -l --label -h --hostname --add-host --cap-add " +
		"-m --memory --cpus --restart --pull --device --tmpfs --volumes-from --link --shm-size --gpus --index --project-directory " +
		"--ulimit --security-opt --log-driver --log-opt --cap-drop --dns --ipc --pid --userns --group-add --sysctl --stop-timeout --ansi --progress"
	sshOptions = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
)

var wrappers = []wrapper{
	{names: "env", valued: "-u --unset -C --chdir -S --split-string -P", script: "-S --split-string", chdir: "-C --chdir", traits: assigns},
	{
		names: "sudo doas", valued: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U",
		chdir: "-D --chdir", inert: "-l --list -v -k -K -V -e --edit", traits: assigns,
	},
	{names: "pkexec", valued: "--user"},
	{names: "su runuser", valued: "-c --command -s --shell -g -u", script: "-c --command", traits: afterDashes},
	{names: "runuser", valued: "-u --user -g"},
	{names: "gosu su-exec", skip: 1},
	{names: "timeout gtimeout", valued: "-s --signal -k --kill-after", skip: 1},
	{names: "nice ionice", valued: "-n --adjustment -c --class --classdata", inert: "-p --pid"},
	{names: "nohup setsid unbuffer chronic busybox toybox corepack arch nocache cross-env shx", traits: assigns},
	{names: "time gtime", valued: "-f --format -o --output"},
	{names: "command builtin exec", valued: "-a", inert: "-v -V"}, // after another wrapper; else the shell sees to them
	{names: "stdbuf gstdbuf", valued: "-i -o -e"},
	{names: "caffeinate", valued: "-t -w"},
	{names: "chrt taskset", skip: 1, inert: "-p"},
	{names: "flock", valued: "-w --timeout -E -c --command", skip: 1, script: "-c --command"},
	{names: "strace ltrace", valued: "-e -o -p -s"},
	{names: "xvfb-run", valued: "-n -s --server-args -f -e"},
	{names: "sshpass", valued: "-p -f -d"},
	{names: "script", valued: "-c --command", script: "-c --command", skip: 1},
	{names: "watch", valued: "-n --interval", traits: joins},
	{names: "rtk", commands: "proxy, err, test, summary"},
	{names: "rtk"},
	{names: "npx pnpx bunx", valued: packageOptions + " -c --call", script: "-c --call", traits: visible | fetches},
	{names: "npm pnpm yarn bun", commands: "exec, x, dlx", valued: packageOptions + " -c --call", script: "-c --call", traits: visible | fetches},
	{names: "uvx", valued: uvOptions, traits: visible | fetches},
	{names: "uv", commands: "run, tool run", valued: uvOptions, chdir: "--directory", traits: visible | fetches},
	{names: "poetry pipenv pdm hatch pipx rye pixi", commands: "run", valued: "-C --directory --spec -e", traits: visible},
	{names: "conda mamba micromamba", commands: "run", valued: "-n --name -p --prefix --cwd", traits: visible},
	{names: "bundle asdf rbenv pyenv nodenv composer", commands: "exec", traits: visible},
	{names: "mise rtx fnm", commands: "exec, x", valued: "-c --command -C --cd", script: "-c --command", chdir: "-C --cd", traits: visible | afterDashes},
	{names: "direnv", commands: "exec", skip: 1, traits: visible},
	{names: "dotenv", commands: "run", own: "list get set unset", valued: "-e -f --file", traits: visible},
	{names: "dotenv", own: "list get set unset", valued: "-e -f --file -v", traits: visible},
	{names: "dotenv-cli env-cmd", valued: "-e -f --file -v", traits: visible},
	{names: "railway", commands: "run", valued: "-s --service -e --environment", traits: visible},
	{names: "nix", commands: "develop, shell", traits: visible | afterCommand},
	{names: "gcloud", commands: "compute ssh", valued: "--command --zone --project", script: "--command", traits: visible | elsewhere | afterDashes},
	{names: "steer op doppler infisical dotenvx aws-vault devbox", commands: "run, exec", traits: visible | afterDashes},
	// The same, where "--" is left out.
	{names: "steer op doppler infisical dotenvx devbox", commands: "run", valued: "--worktree -f --env-file -p --project -c --config --env --command", script: "--command", traits: visible},
	{names: "aws-vault", commands: "exec", valued: "-d --duration --region", skip: 1, traits: visible},
	{names: "nix-shell", valued: "--run --command -p", script: "--run --command", traits: visible | afterDashes},
	{names: "tmux", commands: "new, new-session, new-window, split-window", valued: "-s -t -n -c -x -y -L -S", traits: visible | joins},
	{names: "ssh autossh mosh", valued: sshOptions, skip: 1, inert: "-G -O -V -N -W", traits: visible | elsewhere | joins},
	{
		names: "docker podman nerdctl", commands: "exec, run, container exec, container run, compose exec, compose run",
		valued: dockerOptions, skip: 1, traits: visible | elsewhere,
	},
	{names: "docker-compose podman-compose", commands: "exec, run", valued: dockerOptions, skip: 1, traits: visible | elsewhere},
	{names: "kubectl oc", commands: "exec, run, debug", valued: "-n --namespace --context --kubeconfig", traits: visible | elsewhere | afterDashes},
	{names: "kubectl oc", commands: "exec", valued: "-n --namespace --context --kubeconfig -c --container", skip: 1, traits: visible | elsewhere},
	{names: "heroku", commands: "run", valued: "-a --app -r --remote", traits: visible | elsewhere | joins},
	{names: "fly flyctl vagrant", commands: "ssh, ssh console", valued: "-C -c --command -a --app", script: "-C -c --command", traits: visible | elsewhere | afterDashes},
}

// Programs that `pnpm NAME`, `yarn NAME` and `bun NAME` run from node_modules.
const packagedPrograms = "prisma drizzle-kit wrangler vercel netlify firebase supabase serverless sls cdk sst rimraf del-cli " +
	"changeset lerna semantic-release knex sequelize sequelize-cli typeorm tsx ts-node cross-env dotenv vsce"

// wrapped is what a wrapper runs: a command, or shell text.
type wrapped struct {
	*wrapper
	label   string
	words   []shell.Word
	script  *shell.Word
	env     []shell.Variable
	options arguments
}

// unwrap follows the command inside a wrapper, and reports whether cmd was one.
func (a *analyser) unwrap(cmd *shell.Command) bool {
	head := a.headOf(cmd.Words[0])
	switch family(head) {
	case "xargs", "gxargs", "parallel":
		return a.xargs(cmd, head)
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish":
		return a.shellWithText(cmd, head)
	}
	inner, found := a.findWrapped(head, cmd.Words[1:])
	if !found {
		return false
	}
	next := withWords(cmd, inner.words)
	next.Wrappers, next.Env = append(slices.Clip(cmd.Wrappers), inner.label), slices.Concat(inner.env, cmd.Env)
	next.PathChanged = cmd.PathChanged || head == "env" && inner.options.has("-i --ignore-environment") ||
		slices.ContainsFunc(inner.env, func(v shell.Variable) bool { return v.Name == "PATH" })
	if dir, given := inner.options.value(inner.chdir); given {
		next.Dir = a.targetAt(dir.Text, cmd.Dir).path
	}
	if inner.traits&visible != 0 {
		outer := a.record(cmd)
		outer.runsUnseen()
		outer.contact(head)
	}
	if head == "busybox" || head == "toybox" {
		a.applet = applet{word: cmd.Words[0], of: next}
	}
	a.within(func(s *setting) {
		s.remote = s.remote || inner.traits&elsewhere != 0
		s.emptyEnvironment = head == "env" && inner.options.has("-i --ignore-environment") && !slices.ContainsFunc(cmd.Words, isUnknown) &&
			len(inner.words) == 1 && has("env printenv", inner.words[0].String())
	}, func() {
		if inner.traits&elsewhere != 0 {
			next.Dir, next.Env = "", nil
			for _, variable := range inner.options.values("-e --env") {
				if name, _, assigns := strings.Cut(variable.String(), "="); assigns {
					next.Env = append(next.Env, shell.Variable{Name: name, Value: variable.Text[len(name)+1:]})
				}
			}
		}
		switch {
		case has("docker podman", head) && !inner.options.has("-i --interactive") && !strings.Contains(inner.label, "compose"):
			a.runner.WithStdin(shell.Input{Kind: shell.FromFile}, func() { a.Run(next) }) // it gets no input
		case inner.script != nil:
			a.runner.RunScript(next, shell.Script{Text: *inner.script, Remote: inner.traits&elsewhere != 0})
		default:
			a.Run(next)
		}
	})
	return true
}

// applet remembers a busybox for the command that it runs, which can't be renamed without removing it.
type applet struct {
	word shell.Word
	of   *shell.Command
}

func (a *analyser) takeApplet(cmd *shell.Command) *shell.Word {
	if a.applet.of != cmd {
		return nil
	}
	return new(a.applet.word)
}

func (a *analyser) findWrapped(head string, args []shell.Word) (inner wrapped, found bool) {
	for i := range wrappers {
		if w := &wrappers[i]; has(w.names, head) {
			if inner, found = a.readWrapper(w, head, args); found {
				return inner, true
			}
		}
	}
	return a.runsByName(head, args)
}

// readWrapper finds the command among a wrapper's arguments.
func (a *analyser) readWrapper(w *wrapper, head string, args []shell.Word) (inner wrapped, found bool) {
	inner = wrapped{wrapper: w, label: head}
	g := &grammar{valued: w.valued}
	subcommand, chosen, skip, dashes := "", w.commands == "", w.skip, false
scan:
	for len(args) > 0 {
		text := args[0].String()
		name, _, assignment := strings.Cut(text, "=")
		switch {
		case !dashes && (text == "--" || w.traits&afterCommand != 0 && has("-c --command", text)):
			dashes = true
		case isOption(text) && !dashes:
			args = args[inner.options.readOption(g, g, args)-1:]
		case text == "-" && head == "env":
		case head == "env" && args[0].Text.Fill("") == "" && len(args) > 1 && !isOption(args[1].String()):
			// As in env $(cat .env) COMMAND, where the word holds assignments.
		case len(args) > 1+skip && !dashes && a.standsForOptions(args[0]) && (skip == 0 || !a.mayHoldOperand(args)):
		case w.commands != "" && w.continues(subcommand, text):
			subcommand = strings.TrimPrefix(subcommand+" "+text, " ")
			chosen = hasPhrase(w.commands, subcommand)
		case !chosen:
			return inner, false
		case w.traits&assigns != 0 && assignment && !strings.Contains(name, "/"):
			inner.env = append(inner.env, shell.Variable{Name: name, Value: args[0].Text[len(name)+1:]})
		case skip > 0:
			skip--
		case w.traits&(afterDashes|afterCommand) == 0 || dashes:
			break scan
		}
		args = args[1:]
	}
	if subcommand != "" {
		inner.label += " " + subcommand
	}
	if program, given := inner.options.value("--entrypoint"); given && (isCommandWord(program.String()) || len(args) > 0 && isOption(args[0].String())) {
		args = append([]shell.Word{program}, args...)
	}
	if script, given := inner.options.value(w.script); given {
		inner.script = new(shell.Join(append([]shell.Word{script}, args...)))
	} else if inner.words = args; w.traits&joins != 0 && len(args) > 0 {
		inner.script = new(shell.Join(args))
	}
	if len(inner.words) > 0 && inner.script == nil {
		inner.words = slices.Clone(args)
		inner.words[0] = w.programName(head, args[0])
		chosen = chosen && !has(w.own, inner.words[0].String())
	}
	return inner, chosen && (inner.script != nil || len(args) > 0) && !inner.options.has(w.inert)
}

// mayHoldOperand reports whether the first word, though named like options, may also hold the host or container that comes before the command.
func (a *analyser) mayHoldOperand(args []shell.Word) bool {
	return strings.Contains(strings.ToLower(a.runner.Show(args[0].Text)), "args") || !isOption(args[1].String()) && isOption(args[2].String())
}

// continues reports whether word is the next word of one of the wrapper's subcommands.
func (w *wrapper) continues(subcommand, word string) bool {
	next := strings.TrimPrefix(subcommand+" "+word, " ")
	for command := range strings.SplitSeq(w.commands, ", ") {
		if command == next || strings.HasPrefix(command, next+" ") {
			return true
		}
	}
	return false
}

func (w *wrapper) programName(head string, word shell.Word) shell.Word {
	if at := strings.LastIndexByte(word.String(), '@'); at > 0 && w.traits&fetches != 0 {
		word = shell.Plain(word.String()[:at])
	}
	if word.Text == "@changesets/cli" {
		return shell.Plain("changeset")
	}
	if head == "uv" && word.Text == "-" {
		return shell.Plain("python")
	}
	if head == "rtk" && word.Text == "read" {
		return shell.Plain("cat")
	}
	return word
}

// runsByName covers launchers that run only some names as programs.
func (a *analyser) runsByName(head string, args []shell.Word) (inner wrapped, found bool) {
	inner = wrapped{wrapper: &wrapper{traits: visible}, label: head}
	switch language := family(head); language {
	case "pnpm", "yarn", "bun":
		inner, found = a.readWrapper(&wrapper{valued: packageOptions, traits: visible}, head, args)
		if found && len(inner.words) > 2 && inner.words[0].Text == "workspace" {
			inner.words = inner.words[2:]
		}
		if found && inner.words[0].Text == "run" {
			inner.words = inner.words[1:]
		}
		return inner, found && len(inner.words) > 0 && has(packagedPrograms, inner.words[0].String())
	case "go":
		if len(args) > 1 && args[0].Text == "run" && strings.HasSuffix(strings.Split(args[1].String(), "@")[0], "/cmd/steer") {
			inner.words = append([]shell.Word{shell.Plain("steer")}, args[2:]...)
		}
	case "spring", "sail", "ddev", "lando":
		if len(args) > 0 && has("rails rake artisan php psql mysql mariadb", args[0].String()) {
			inner.words = args
		}
	case "python", "php":
		for i, arg := range args {
			if i > 0 && has("python-W python-X php-d", language+args[i-1].String()) {
				continue
			}
			if arg.Text == "-m" && i+1 < len(args) {
				inner.words = args[i+1:]
			} else if name := path.Base(arg.String()); name == "manage.py" || name == "artisan" {
				inner.words = args[i:]
			} else if arg.Text != "-c" && strings.HasPrefix(arg.String(), "-") {
				continue
			}
			break
		}
	}
	return inner, len(inner.words) > 0
}
