package effect

// opsGrammars are for deployment, cloud, container, database and publishing programs.
var opsGrammars = []grammar{
	{
		names:  "docker podman nerdctl",
		valued: "-H --host --context --config --log-level -f --file -p --project-name --profile --env-file --project-directory --filter",
		groups: "compose, volume, system, container, image, network, buildx",
	},
	{names: "docker-compose podman-compose", valued: "-f --file -p --project-name --profile --env-file --project-directory", depth: 1},
	{names: "kubectl oc", valued: "-n --namespace --context --cluster --kubeconfig -s --server -f --filename -o --output -l --selector", depth: 2},
	{names: "helm", valued: "-n --namespace --kube-context --kubeconfig -f --values --set", depth: 2},
	{names: "terraform tofu", depth: 2, style: wordOptions},
	{names: "aws", valued: "--profile --region --endpoint-url --output --query", depth: 2},
	{names: "gcloud az", valued: "--project --account --configuration --subscription", depth: 5},
	{names: "gsutil", valued: "-o -h -u -i", depth: 1},
	{names: "psql", valued: "-c --command -f --file -d --dbname -h --host -p --port -U --username -v --set -o --output -P -F"},
	{names: "mysql mariadb", valued: "-e --execute -h --host -P --port -u --user -D --database", optional: "-p --password"},
}
