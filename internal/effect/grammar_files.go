package effect

var fileGrammars = []grammar{
	{
		names: "rm", optional: "--interactive --preserve-root", style: abbreviates,
		long: "--force --recursive --dir --verbose --one-file-system --no-preserve-root --help --version",
	},
	{names: "rmdir unlink trash trash-put rimraf del-cli srm", long: "--parents --help --version", style: abbreviates},
	{names: "shred", valued: "-n --iterations -s --size --random-source", optional: "--remove", long: "--force --zero", style: abbreviates},
	{
		names: "cp mv ln", valued: "-t --target-directory -S --suffix", optional: "--backup --update --preserve --reflink",
		long:  "--archive --force --interactive --link --no-clobber --no-dereference --no-target-directory --parents --recursive --symbolic --symbolic-link --verbose",
		style: abbreviates,
	},
	{names: "install", valued: "-t --target-directory -m --mode -o --owner -g --group -S --suffix", long: "--directory", style: abbreviates},
	{names: "mkdir", valued: "-m --mode", long: "--parents --verbose", style: abbreviates},
	{names: "mktemp", valued: "-p --suffix", optional: "--tmpdir", long: "--directory --dry-run", style: abbreviates},
	{names: "touch", valued: "-d --date -r --reference -t", long: "--no-create", style: abbreviates},
	{names: "truncate", valued: "-s --size -r --reference", long: "--no-create", style: abbreviates},
	{names: "chmod chown chgrp chattr setfacl", valued: "--reference --from", long: "--recursive --verbose --changes --quiet", style: abbreviates},
	{names: "tee sponge", long: "--append --ignore-interrupts", style: abbreviates},
	{
		names:  "tar bsdtar gtar",
		valued: "-f --file -C --directory -T --files-from -X --exclude-from --exclude -I --use-compress-program --transform --strip-components -b",
		long:   "--create --extract --get --list --append --update --remove-files --to-stdout --gzip", style: abbreviates,
	},
	{names: "zip", valued: "-P -x -i -b -n -t"},
	{names: "unzip", valued: "-d -P -x"},
	{names: "gzip gunzip bzip2 bunzip2 xz unxz zstd", valued: "-S --suffix -o -T", long: "--stdout --keep --decompress --list --test"},
	{names: "patch", valued: "-p --strip -i --input -d --directory -o --output -r -F", long: "--dry-run --reverse", style: abbreviates},
	{names: "fd fdfind", valued: "-e --extension -t --type -d --max-depth -E --exclude -S --size --changed-within --changed-before"},
	{names: "find", style: wordOptions},
	{names: "ls stat du file test [ basename dirname realpath readlink echo printf dd cd", style: optionsFirst},
}

var textGrammars = []grammar{
	{names: "cat tac zcat rev more wc"},
	{names: "head tail", valued: "-n --lines -c --bytes -s --pid", style: abbreviates},
	{
		names: "grep egrep fgrep zgrep ggrep",
		valued: "-e --regexp -f --file -m --max-count -A --after-context -B --before-context -C --context -d --directories " +
			"--include --exclude --exclude-dir --exclude-from --label",
		optional: "--color --colour",
		long: "--quiet --silent --count --files-with-matches --files-without-match --only-matching --invert-match --recursive " +
			"--ignore-case --line-number --extended-regexp --fixed-strings --word-regexp",
		style: abbreviates,
	},
	{
		names: "rg ag ack",
		valued: "-e --regexp -f --file -g --glob --iglob -t --type -T --type-not --type-add -m --max-count -A --after-context " +
			"-B --before-context -C --context -M --max-columns -j --threads -r --replace -d --max-depth -E --encoding --color " +
			"--sort --sortr --pre --max-filesize --ignore-file --engine --colors --context-separator --pre-glob -G --ignore --ignore-dir",
	},
	{names: "sed gsed", valued: "-e --expression -f --file -l", optional: "-i --in-place", long: "--quiet --silent --regexp-extended", style: abbreviates},
	{names: "awk gawk mawk", valued: "-F --field-separator -v --assign -f --file -i --include", style: optionsFirst},
	{names: "cut", valued: "-d --delimiter -f --fields -c --characters -b --bytes --output-delimiter", long: "--complement", style: abbreviates},
	{names: "sort", valued: "-k --key -t --field-separator -o --output -S -T", style: abbreviates},
	{names: "nl", valued: "-b -w -s -n -v -i"},
	{names: "jq yq gojq", valued: "-f --from-file --indent -I -L -o --output-format -p --input-format", long: "--inplace"},
	{names: "base64 base32 basenc", valued: "-w --wrap -b -o --output", long: "--decode", style: abbreviates},
	{names: "xxd", valued: "-l -s -c -g -o"},
	{names: "od hexdump", valued: "-A -t -N -j -n -s -e"},
	{names: "strings", valued: "-n -t -e"},
	{names: "diff sdiff colordiff", valued: "-U -C -x --exclude -I -W --label", long: "--brief --recursive"},
	{names: "bat batcat", valued: "-l --language -r --line-range --style --theme --color --paging"},
	{names: "column", valued: "-s -c -o -N"},
	{names: "paste", valued: "-d"},
	{names: "join expand unexpand", valued: "-t"},
	{names: "uniq", valued: "-f -s -w"},
	{names: "fold fmt pr", valued: "-w"},
	{names: "iconv", valued: "-f -t"},
	{names: "shuf", valued: "-n"},
	{names: "comm tr less"},
	{names: "openssl", valued: "-in -out -connect -inkey -key", depth: 1, style: wordOptions},
	{names: "gpg gpg2", valued: "-o --output -r --recipient -u --local-user --passphrase --passphrase-file --homedir"},
}

var toolGrammars = []grammar{
	{names: "steer", valued: "--host --config --accept --reason --base --format --tool --event --agent --worktree --write", groups: "log, fingerprint"},
	{names: "steer trash,", optional: "--interactive --preserve-root", long: "--force --recursive --dir --verbose --help", style: abbreviates},
	{names: "go", valued: "-C -o -run -tags -ldflags -exec -timeout -count -bench", groups: "mod, work", style: wordOptions},
	{names: "make gmake just", valued: "-C --directory -f --file -I", depth: 1},
	{
		names: "gh glab",
		valued: "-R --repo -b --body -F --body-file --field -f --raw-field -t --title -H --header -X --method -q --jq --json " +
			"--input --hostname -B --base -l --label --notes --notes-file --template",
		groups: "auth, pr, issue, repo, release, gist, run, workflow, secret, variable, label, cache, project, extension, ssh-key, codespace, mr, config",
	},
	{names: "gh auth status,", valued: "-h --hostname"},
	{names: "gh auth token,", valued: "-h --hostname -u --user"},
	{names: "gh gist create, gh gist edit,", valued: "-d --desc -f --filename -a --add"},
	{names: "ssh-keygen", valued: "-f -t -b -N -P -C -m -E -F -R"},
	{names: "hyperfine", valued: "-w --warmup -r --runs -p --prepare -s --setup -c --cleanup -n --command-name -S --shell --export-json --export-markdown"},
	{names: "security op vault pass gopass bw doppler", depth: 3},
	{names: "sh bash zsh dash ksh ash mksh fish", valued: "-o -O --rcfile --init-file", style: optionsFirst},
	{names: "python", valued: "-c -m -W -X", style: optionsFirst},
	{names: "node tsx ts-node", valued: "-e --eval -p --print -r --require --import --loader --env-file -pe", style: optionsFirst},
	{names: "ruby", valued: "-e -r -I -C", optional: "-i -F -0 -W -x", style: optionsFirst},
	{names: "perl", valued: "-e -E -I", optional: "-i -M -m -F -C -x", style: optionsFirst},
	{names: "pwsh powershell", valued: "-Command -c -File", style: wordOptions},
	{names: "php", valued: "-r -d -c -f -S", style: optionsFirst},
	{names: "vi vim nvim view ex ed nano pico emacs micro joe hx", valued: "-c --cmd -S -u -l --eval"},
}
