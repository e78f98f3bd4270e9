package effect

const (
	// gitCommands are git's own, which no alias can replace.
	gitCommands = gitQueries + " " + gitChanges + " branch tag stash config remote worktree reflog notes submodule credential lfs"

	gitQueries = "status log diff show blame annotate grep ls-files ls-tree ls-remote rev-parse rev-list cat-file describe shortlog " +
		"merge-base name-rev for-each-ref show-ref show-branch check-ignore check-attr check-ref-format diff-tree diff-index diff-files " +
		"range-diff cherry whatchanged help version var count-objects fsck verify-commit verify-tag archive format-patch bundle " +
		"symbolic-ref merge-tree hash-object patch-id interpret-trailers fetch difftool"

	gitChanges = "add stage commit push pull merge rebase cherry-pick revert reset checkout restore switch clean rm mv apply am init clone " +
		"update-ref update-index read-tree checkout-index gc prune repack filter-branch filter-repo replace bisect sparse-checkout " +
		"commit-tree write-tree mktree mktag mergetool maintenance pack-refs subtree"

	gitGlobalValued = "-C -c --git-dir --work-tree --namespace --config-env"
)

var gitGrammars = []grammar{
	{names: "git", groups: "stash, worktree, remote, submodule, notes, reflog, bisect, lfs, credential, sparse-checkout"},
	{
		names: "git commit,", style: abbreviates, optional: "-S --gpg-sign -u --untracked-files",
		valued: "-m --message -F --file -C --reuse-message -c --reedit-message --author --date --fixup --squash -t --template --trailer --cleanup --pathspec-from-file",
		long:   "--all --amend --no-verify --no-verbose --no-gpg-sign --no-edit --edit --dry-run --patch --interactive --allow-empty --allow-empty-message --signoff --only --include",
	},
	{
		names: "git push,", style: abbreviates, valued: "-o --push-option --repo --receive-pack --exec", optional: "--force-with-lease --signed --recurse-submodules",
		long: "--force --force-if-includes --follow-tags --mirror --all --branches --tags --delete --dry-run --no-verify --no-verbose --set-upstream --prune --porcelain --progress --atomic",
	},
	{
		names: "git merge, git pull, git rebase,", style: abbreviates, optional: "-S --gpg-sign",
		valued: "-m --message -F --file -X --strategy-option --strategy --onto -x --exec",
		long:   "--no-verify --no-verify-signatures --no-gpg-sign --interactive --continue --abort --skip --edit-todo --autosquash --squash",
	},
	{names: "git cherry-pick, git revert, git am,", style: abbreviates, valued: "-m --mainline -X", long: "--no-verify --no-gpg-sign --no-commit"},
	{names: "git reset,", style: abbreviates, valued: "--pathspec-from-file", long: "--hard --help --soft --mixed --merge --keep --patch --quiet"},
	{
		names: "git checkout, git switch,", style: abbreviates, optional: "-t --track --conflict",
		valued: "-b -B -c -C --create --force-create --orphan --pathspec-from-file",
		long:   "--force --discard-changes --detach --merge --ours --theirs --patch --quiet --no-overlay",
	},
	{names: "git restore,", style: abbreviates, valued: "-s --source --pathspec-from-file", long: "--staged --worktree --patch --ours --theirs --merge --overlay --quiet"},
	{names: "git clean,", style: abbreviates, valued: "-e --exclude", long: "--force --dry-run --interactive --quiet"},
	{names: "git rm, git mv,", style: abbreviates, valued: "--pathspec-from-file", long: "--force --cached --dry-run --quiet --ignore-unmatch"},
	{names: "git add, git stage,", style: abbreviates, valued: "--chmod --pathspec-from-file", long: "--all --force --update --dry-run --patch --interactive --intent-to-add --verbose --edit"},
	{
		names: "git branch,", style: abbreviates, valued: "-u --set-upstream-to --sort --format --points-at",
		long: "--delete --force --move --copy --list --remotes --all --merged --no-merged --contains --show-current --unset-upstream",
	},
	{names: "git tag,", style: abbreviates, valued: "-m --message -F --file -u --sort --format --points-at", long: "--delete --list --annotate --sign --no-sign --contains"},
	{names: "git stash, git stash push, git stash save,", style: abbreviates, valued: "-m --message", long: "--include-untracked --all --keep-index --patch --staged"},
	{names: "git worktree add,", style: abbreviates, valued: "-b -B --reason", long: "--force --detach"},
	{names: "git worktree remove,", style: abbreviates, long: "--force"},
	{names: "git config,", style: abbreviates, valued: "-f --file --type --default", long: "--global --system --local --get --get-all --get-regexp --list --unset --unset-all --add --replace-all"},
	{names: "git clone, git init,", valued: "-b --branch --initial-branch --depth -o --origin -c --config --reference --filter --template -j"},
	{names: "git for-each-ref,", valued: "--merged --format --sort --count"},
	{names: "git subtree,", valued: "-P --prefix -m"},
	{names: "git apply,", valued: "-p --directory --exclude --include --whitespace"},
	{names: "git grep,", valued: "-e -f -A -B -C -m --max-depth --threads --max-count"},
	{names: "git log, git show, git diff, git blame,", valued: "-n -S -G -I -L --grep --author --since --until --output --diff-filter"},
}
