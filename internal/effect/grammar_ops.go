package effect

const (
	composeValued = "-f --file -p --project-name --profile --env-file --project-directory --ansi --progress --parallel"
	publishValued = "-C --registry --loglevel --tag --access --otp"
)

// opsGrammars are for deployment, cloud, container, database and publishing
// programs. A row lists the options that may come before a subcommand, so that
// their values aren't taken for one, and those whose values a rule looks at.
var opsGrammars = []grammar{
	// Containers and clusters.
	{
		names:  "docker podman nerdctl",
		valued: "-H --host -c --context --config -l --log-level --connection --url --namespace --filter -t --tag --timeout --rmi " + composeValued,
		groups: "compose, volume, system, container, image, network, buildx, manifest",
	},
	{names: "docker volume rm, docker volume prune, docker system prune, docker rm, docker rmi, docker push, podman volume rm, podman system prune,"},
	{names: "docker-compose podman-compose", valued: "-H --host --context -t --timeout --rmi " + composeValued, depth: 1},
	{
		names: "kubectl oc", depth: 2,
		valued: "-n --namespace --context --cluster --kubeconfig -s --server --user --token --as --as-group --request-timeout -v --v " +
			"--certificate-authority --cache-dir -f --filename -k --kustomize -o --output -l --selector -c --container",
	},
	{
		names: "helm helmfile", depth: 2,
		valued: "-n --namespace --kube-context --kubeconfig --kube-apiserver --kube-token --registry-config --repository-config " +
			"-f --file --values --set -e --environment -l --selector",
	},

	// Infrastructure as code.
	{names: "terraform tofu", valued: "-var -var-file -target -out -state", depth: 2, style: wordOptions},
	{names: "terragrunt", valued: "--working-dir --terragrunt-working-dir --config --terragrunt-config --log-level", depth: 3, style: wordOptions},
	{names: "pulumi", valued: "-C --cwd -s --stack --color -v --verbose", depth: 2},
	{names: "cdk cdktf aws-cdk", valued: "-a --app -c --context --profile -o --output -r --role-arn", depth: 1},
	{names: "sam serverless sls sst", valued: "-s --stage -r --region -c --config --profile --aws-profile", depth: 2},

	// Clouds and hosting.
	{
		names: "aws", groups: "s3", depth: 2,
		valued: "--profile --region --endpoint-url --output --query --color --ca-bundle --cli-read-timeout --cli-connect-timeout " +
			"--include --exclude --acl --cache-control --storage-class --body",
	},
	{
		names: "gcloud az", depth: 5,
		valued: "--project --account --configuration --billing-project --impersonate-service-account --verbosity --format --zone --region " +
			"--subscription -g --resource-group -n --name -o --output --query -f --file --ssh-key-file --key-file",
	},
	{names: "gsutil", valued: "-o -h -u -i -x", depth: 1},
	{names: "vercel vc", valued: "-t --token -S --scope --cwd -A --local-config -Q --global-config --target -e --env -b --build-env -m --meta", depth: 2},
	{names: "netlify ntl netlify-cli", valued: "--auth --filter -d --dir -s --site -m --message -f --functions", depth: 1},
	{names: "wrangler", valued: "-c --config -e --env --cwd --env-file --command --file", depth: 3},
	{names: "fly flyctl heroku", valued: "-a --app -c --config -t --access-token -r --remote", depth: 2},
	{names: "firebase firebase-tools", valued: "-P --project --account --token -c --config --only", depth: 1},
	{names: "supabase", valued: "--workdir --profile --db-url", depth: 2},
	{names: "stripe", valued: "--api-key -p --project-name --config --color --device-name --log-level -d --data", depth: 3},

	// Packages.
	{names: "npm", valued: "-w --workspace --prefix --userconfig --cache --location " + publishValued, depth: 2},
	{names: "pnpm yarn bun", valued: "--dir --cwd -F --filter " + publishValued, depth: 2},
	{names: "cargo", valued: "-C -Z --config --color -p --package --manifest-path --registry --index", depth: 1},
	{names: "uv poetry pdm hatch flit twine", valued: "-C --directory -P --project --config-file --cache-dir --repository-url --publish-url", depth: 2},
	{names: "mvn mvnw", valued: "-f --file -pl --projects -P --activate-profiles -s --settings -rf --resume-from -T -D", style: wordOptions},
	{names: "gradle gradlew", valued: "-x --exclude-task -p --project-dir -P -D --tests --task"},
	{names: "goreleaser", valued: "-f --config --skip -p --parallelism --timeout --release-notes", depth: 1},
	{names: "mix"},

	// Databases, and the frameworks that reset them.
	{names: "psql", valued: "-c --command -f --file -d --dbname -h --host -p --port -U --username -v --set -o --output -P -F"},
	{names: "dropdb pg_restore", valued: "-d --dbname -h --host -p --port -U --username -f --file -F -j -n -t"},
	{
		names:  "mysql mariadb mysqladmin mariadb-admin",
		valued: "-e --execute -h --host -P --port -u --user -D --database -S --socket", optional: "-p --password",
	},
	{names: "sqlite3 duckdb", valued: "-cmd -c -init -separator -newline -nullvalue", style: wordOptions},
	{names: "mongosh mongo", valued: "--eval -f --file --host --port -u --username -p --password --authenticationDatabase"},
	{names: "redis-cli valkey-cli keydb-cli", valued: "-h -p -s -a -u -n -r -i --user --pass --pattern --cacert --cacertdir --cert --key --sni"},
	{names: "sqlcmd", valued: "-Q -q -S -U -P -d -i -o"},
	{names: "prisma", valued: "--schema --config --file --url -n --name", depth: 2},
	{names: "rails rake", valued: "-f --rakefile -C -e --environment", depth: 1},
	{names: "manage.py django-admin django", valued: "--settings --pythonpath --database -v --verbosity", depth: 3},
	{names: "artisan", valued: "--env --database", depth: 1},
	{names: "alembic", valued: "-c --config -n --name -x", depth: 2},
	{names: "dotnet", valued: "-s --source -p --project", depth: 3},
}
