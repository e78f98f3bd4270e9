package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/steer/internal/shell"
)

const curlData = "-d --data --data-binary --data-ascii --data-urlencode --json -F --form"

var networkGrammars = []grammar{
	{
		names: "curl",
		valued: curlData + " --data-raw --form-string -T --upload-file -H --header -X --request -o --output --output-dir -u --user " +
			"-A --user-agent -e --referer -b --cookie -c --cookie-jar -D --dump-header -w --write-out -m --max-time --connect-timeout " +
			"--retry --retry-delay -x --proxy -E --cert --key --cacert -K --config --url --resolve --connect-to -r --range -C " +
			"--oauth2-bearer --netrc-file --unix-socket --proto --max-redirs --limit-rate --aws-sigv4 --url-query",
	},
	{
		names: "wget", style: abbreviates,
		valued: "-O --output-document -P --directory-prefix -o --post-file --body-file --post-data --body-data --header " +
			"--method -U --user-agent -T --timeout -t --tries --user --password -i --certificate --private-key --ca-certificate",
	},
	{names: "http https xh", valued: "-a --auth -A -o --output --cert --cert-key --session"},
	{names: "nc ncat netcat telnet", valued: "-p -s -w -i -q -x -X"},
	{names: "ssh autossh mosh", valued: sshOptions},
	{names: "scp sftp", valued: "-b -c -F -i -J -l -o -P -S"},
	{
		names:  "rsync",
		valued: "-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --rsync-path --chmod --chown --link-dest --password-file",
	},
	{names: "mail mailx mutt sendmail", valued: "-s -a -A -c -b -r -f"},
	{names: "rclone", valued: "--config --exclude --include --sftp-key-file --client-key --ca-cert --filter-from --exclude-from", depth: 1},
	{names: "s3cmd azcopy", valued: "-c --config --exclude --include", depth: 1},
}

// networkProgram covers programs that talk to other machines.
func (in *invocation) networkProgram(name string) bool {
	args := in.args
	switch name {
	case "curl":
		in.curl()
	case "wget":
		in.wget()
	case "http", "https", "xh":
		in.httpie()
	case "nc", "ncat", "netcat", "telnet", "socat", "openssl", "ssh", "autossh", "mosh", "ftp", "sftp":
		in.contact(name)
		in.mark(traitWaitsForInput, has("ssh mosh", name) && in.runner.Stdin().Kind == shell.FromTerminal &&
			len(args.operands) == 1 && !args.has("-G -O -V -N -T -W -n"))
		if name == "ssh" && len(args.operands) == 1 && in.runner.Stdin().Kind != shell.FromTerminal && !args.has("-G -O -V -N -W") {
			in.remoteShell()
		}
		in.runner.Print(in.tainted(source{kind: fromNetwork}))
	case "dig", "nslookup", "host", "ping", "whois":
		if len(args.operands) > 0 {
			in.send(args.operands[len(args.operands)-1].Text, shell.Texts(args.operands)...)
		}
		in.printUnknown()
	case "mail", "mailx", "mutt", "sendmail":
		in.upload("a mail server", in.Segment, in.stdin(), in.read(append(args.values("-a -A"), shell.Plain("/dev/null")), howFile))
	case "scp", "rsync":
		in.remoteCopy(name, args.operands)
	case "aws", "gsutil", "gcloud", "az", "rclone", "s3cmd", "azcopy", "kubectl", "oc":
		return in.cloudCopy(name)
	case "gh", "glab":
		in.forge()
	default:
		return false
	}
	return true
}

// hostName returns the host of a URL or of user@host:path.
func (a *analyser) hostName(address shell.Text) string {
	host := string(address)
	if _, rest, found := strings.Cut(host, "://"); found && !strings.Contains(host[:len(host)-len(rest)-3], "/") {
		host = rest
	}
	if end := strings.IndexAny(host, `/?#\`); end >= 0 {
		host = host[:end]
	}
	host = host[strings.LastIndexByte(host, '@')+1:]
	if inside, _, bracketed := strings.Cut(host, "]"); bracketed {
		host = strings.TrimPrefix(inside, "[")
	} else if strings.HasPrefix(host, ":") && host != "::1" { // httpie's :8080
		host = "localhost"
	} else if strings.Count(host, ":") == 1 {
		host, _, _ = strings.Cut(host, ":")
	}
	if !shell.Text(host).Known() {
		return a.runner.Show(shell.Text(host))
	}
	return cmp.Or(strings.TrimSuffix(strings.ToLower(host), "."), "an unknown host")
}

// fetch adds a request for a URL, and returns the answer.
func (a *analyser) fetch(url shell.Text, dir string, by *Segment, sent ...shell.Text) shell.Text {
	if file, local := strings.CutPrefix(string(url), "file://"); local {
		_, content := a.readFile(a.targetAt(shell.Text(strings.TrimPrefix(file, "localhost")), dir), howFile, by)
		return content
	}
	host := a.hostName(url)
	a.add(&Effect{Kind: kindSend, How: howRequest, To: host}, by)
	a.upload(host, by, append(sent, url)...)
	return a.tainted(source{kind: fromNetwork})
}

func (in *invocation) send(url shell.Text, sent ...shell.Text) shell.Text {
	return in.fetch(url, in.cmd.Dir, in.Segment, sent...)
}

// contact adds the connection of a program that sends its input to the host in its first operand.
func (in *invocation) contact(name string) {
	if !has("nc ncat netcat telnet socat openssl ssh autossh mosh ftp sftp", name) {
		return
	}
	address, sent := cmp.Or(in.args.text("-connect"), in.args.operand(0)), []shell.Text{in.runner.Stdin().Word.Text}
	for _, operand := range in.args.operands {
		kind, rest, _ := strings.Cut(operand.String(), ":")
		switch kind = strings.ToUpper(kind); {
		case name != "socat":
			sent = append(sent, operand.Text)
		case has("FILE OPEN GOPEN", kind):
			sent = append(sent, in.read([]shell.Word{shell.Plain(strings.Split(rest, ",")[0])}, howFile))
		case rest != "":
			address = rest
		}
	}
	if has("ftp sftp", name) {
		for line := range strings.Lines(sent[0].Fill("")) {
			if words := strings.Fields(line); len(words) > 1 && has("put mput", words[0]) {
				sent = append(sent, in.read([]shell.Word{shell.Plain(words[1])}, howFile))
			}
		}
	}
	if address != "" && !in.args.has("-G -V") {
		in.send(shell.Text(address), sent...)
	}
}

// remoteShell follows the input of an ssh that is given no command, which a shell there runs.
func (in *invocation) remoteShell() {
	next := under(in.cmd, "ssh")
	next.Dir, next.Env = "", nil
	in.within(func(s *setting) { s.remote = true }, func() {
		in.runner.RunScript(next, shell.Script{Text: in.runner.Stdin().Word, Remote: true})
	})
}

// attached returns the content of the file in a value such as @file or name=@file, or else the value.
func (in *invocation) attached(value shell.Word) shell.Text {
	text := value.String()
	at := strings.IndexAny(text, "@<")
	if at < 0 || at > 0 && text[at-1] != '=' && (strings.ContainsAny(text[:at], "={ :") || text[at] == '<') {
		return value.Text
	}
	file, _, _ := strings.Cut(text[at+1:], ";")
	if below, inHome := strings.CutPrefix(file, "~/"); inHome { // meant as home, though no shell expands it
		file = path.Join(in.Workspace.Home, below)
	}
	return in.read([]shell.Word{shell.Plain(file)}, howFile)
}

// isAuthHeader reports whether a header is a use of a credential rather than a leak of it.
func isAuthHeader(header string) bool {
	name, _, isHeader := strings.Cut(strings.ToLower(header), ":")
	return isHeader && (strings.Contains(name, "auth") || name == "cookie" || namesCredential(name))
}

func (in *invocation) curl() {
	args := in.args
	var sent []shell.Text
	for _, o := range args.options {
		switch {
		case has("-H --header", o.name) && isAuthHeader(o.value.String()), has("-u --user --oauth2-bearer", o.name):
		case has(curlData, o.name), has("-H --header --url-query", o.name):
			sent = append(sent, in.attached(o.value))
		case has("-T --upload-file", o.name):
			sent = append(sent, in.read([]shell.Word{o.value}, howFile))
		default:
			sent = append(sent, o.value.Text)
		}
	}
	outputs := args.values("-o --output")
	for i, url := range slices.Concat(args.operands, args.values("--url")) {
		answer, output := in.send(url.Text, sent...), shell.Plain("-")
		if i < len(outputs) {
			output = outputs[i]
		} else if args.has("-O --remote-name") {
			output = downloadName(url, args.text("--output-dir"))
		}
		in.save(output, answer)
	}
}

func downloadName(url shell.Word, dir string) shell.Word {
	address, _, _ := strings.Cut(url.String(), "?")
	return shell.Plain(path.Join(cmp.Or(dir, "."), path.Base(address)))
}

func (in *invocation) wget() {
	args := in.args
	sent := shell.Texts(args.values("--post-data --body-data"))
	if files := args.values("--post-file --body-file"); len(files) > 0 {
		sent = append(sent, in.read(files, howFile))
	}
	for _, header := range args.values("--header") {
		if !isAuthHeader(header.String()) {
			sent = append(sent, header.Text)
		}
	}
	for _, url := range args.operands {
		answer := in.send(url.Text, sent...)
		output, given := args.value("-O --output-document")
		if !given {
			output = downloadName(url, args.text("-P --directory-prefix"))
		}
		// Without -O, wget picks another name rather than overwrite.
		if given || !args.has("--spider") && !in.isPresent(in.targetAt(output.Text, in.cmd.Dir)) {
			in.save(output, answer)
		}
	}
}

func (in *invocation) httpie() {
	operands := in.args.operands
	if has("GET POST PUT PATCH DELETE HEAD OPTIONS", strings.ToUpper(in.args.operand(0))) {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		return
	}
	sent := []shell.Text{in.runner.Stdin().Word.Text}
	for _, item := range operands[1:] {
		if !isAuthHeader(item.String()) {
			sent = append(sent, in.attached(item))
		}
	}
	in.save(in.args.output("-o --output"), in.send(operands[0].Text, sent...))
}

// forge covers what gh and glab publish.
func (in *invocation) forge() {
	args := in.args
	var sent []shell.Text
	switch {
	case args.is("repo create") && args.has("--push"):
		if g := in.impliedGit(); g != nil {
			g.pushEffect("", update{source: "HEAD"})
		}
	case args.is("gist edit") && args.has("-a --add"):
		sent = append(sent, in.read(args.values("-a --add"), howFile))
	case args.is("pr checkout, mr checkout"), args.is("issue develop") && args.has("-c --checkout"):
		if g := in.impliedGit(); g != nil {
			g.switchTo("")
		}
	case args.is("secret, auth, ssh-key"): // these exist to take a secret
	case args.is("gist create"):
		sent = append(sent, in.read(args.operands, howFile))
	case args.is("release upload, release create") && len(args.operands) > 1:
		sent = append(sent, in.read(args.operands[1:], howFile))
	default:
		sent = shell.Texts(in.words[1:])
		for _, o := range args.options {
			if args.is("api") && has("-F --field", o.name) {
				sent = append(sent, in.attached(o.value))
			} else if has("-F --body-file --notes-file --input", o.name) {
				sent = append(sent, in.read([]shell.Word{o.value}, howFile))
			}
		}
	}
	in.upload(cmp.Or(args.text("--hostname"), "the forge"), in.Segment, sent...)
	if args.is("api, gist view") {
		in.runner.Print(in.tainted(source{kind: fromNetwork}))
	} else {
		in.printUnknown()
	}
}
