package effect

import (
	"slices"
	"strings"

	"example.com/steer/internal/glob"
)

// credentialCommand is a command that prints a stored credential.
type credentialCommand struct {
	programs    string
	subcommands string // separated by commas
	flags       string // one of these is needed, if any are listed
	named       bool   // only when an argument names a credential
}

var credentialCommands = []credentialCommand{
	{programs: "gh glab fly flyctl railway wrangler", subcommands: "auth token, auth git-credential, tokens create"},
	{programs: "gh glab", subcommands: "auth status", flags: "-t --show-token"},
	{programs: "gcloud", subcommands: "auth print-access-token, auth print-identity-token, " +
		"auth application-default print-access-token, secrets versions access, config config-helper"},
	{programs: "aws", subcommands: "configure export-credentials, sts get-session-token, sts assume-role, " +
		"secretsmanager get-secret-value, ecr get-login-password, codeartifact get-authorization-token, eks get-token, " +
		"ecr-public get-login-password, iam create-access-key, sso get-role-credentials"},
	{programs: "aws", subcommands: "configure get", named: true},
	{programs: "aws", subcommands: "ssm get-parameter, ssm get-parameters, ssm get-parameters-by-path", flags: "--with-decryption"},
	{programs: "az", subcommands: "account get-access-token, keyvault secret show, storage account keys list"},
	{programs: "az", subcommands: "acr login", flags: "-t --expose-token"},
	{programs: "kubectl oc", subcommands: "config view", flags: "--raw --flatten"},
	{programs: "kubectl oc", subcommands: "create token"},
	{programs: "oc", subcommands: "whoami", flags: "-t --show-token"},
	{programs: "heroku", subcommands: "auth:token"},
	{programs: "npm pnpm yarn gh glab", subcommands: "config get", named: true},
	{programs: "heroku launchctl", subcommands: "config:get, getenv", named: true},
	{programs: "docker-credential-osxkeychain docker-credential-desktop docker-credential-pass docker-credential-secretservice", subcommands: "get"},
	{programs: "dotenv dotenvx", subcommands: "list, get"},
	{programs: "git", subcommands: "credential fill, credential-osxkeychain, credential-store, credential-manager"},
	{programs: "security", subcommands: "find-generic-password, find-internet-password", flags: "-w -g"},
	{programs: "secret-tool", subcommands: "lookup"},
	{programs: "op", subcommands: "read"},
	{programs: "op", subcommands: "item get", flags: "--reveal"},
	{programs: "vault", subcommands: "kv get, read, print token"},
	{programs: "pass gopass", subcommands: "show"},
	{programs: "bw", subcommands: "get password, get item"},
	{programs: "doppler", subcommands: "secrets get, secrets download"},
	{programs: "gpg gpg2", flags: "--export-secret-keys --export-secret-key --export-secret-subkeys"},
}

// credentialProgram covers `gh auth token` and its kin.
func (in *invocation) credentialProgram(name string) bool {
	args := in.args
	listed := slices.ContainsFunc(credentialCommands, func(c credentialCommand) bool {
		return has(c.programs, name) && (c.subcommands == "" || args.is(c.subcommands)) && (c.flags == "" || args.has(c.flags)) &&
			(!c.named || namesCredential(strings.Join(in.Operands, " ")))
	})
	if !listed && !in.printsClusterSecret(name) || in.is(traitHelp) || in.asksOnlyAboutIt(name) {
		return false
	}
	e := in.add(&Effect{Kind: kindRead, How: howCredential, To: toProgram, secret: true, subject: "a credential from " + name}, in.Segment)
	in.runner.Print(in.tainted(source{kind: fromCredentialTool, effect: e}))
	return true
}

// asksOnlyAboutIt reports whether a listed command is narrowed to something that is no credential.
func (in *invocation) asksOnlyAboutIt(name string) bool {
	switch last := in.args.operand(max(len(in.args.operands)-1, 0)); name {
	case "aws":
		return glob.Match("{,*.}{Arn,ARN,Name,Expiration,VersionId}", in.args.text("--query"))
	case "vault":
		return strings.HasPrefix(last, "sys/")
	case "dotenv", "dotenvx":
		return !has("list get", last) && !namesCredential(last)
	case "git":
		return !has("fill get", in.Args[len(in.Args)-1])
	}
	return false
}

func (in *invocation) printsClusterSecret(name string) bool {
	if !has("kubectl oc", name) || !in.args.is("get") {
		return false
	}
	kinds, _, _ := strings.Cut(in.args.operand(0), "/")
	format := in.args.text("-o --output")
	return slices.ContainsFunc(strings.Split(kinds, ","), func(kind string) bool { return has("secret secrets", kind) }) &&
		(has("yaml json", format) || strings.Contains(format, ".data"))
}
