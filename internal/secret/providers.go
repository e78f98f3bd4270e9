package secret

// provider is the shape of a token: a prefix, then a run of body characters.
type provider struct {
	prefix   string
	body     *charset
	min, max int // of the body's length
	kind     string
}

const unbounded = 1 << 12

// shortestToken is the least that any prefix and body below add up to.
const shortestToken = 20

// providers is sorted by prefix. Where one prefix begins another, the longer wins.
var providers = []provider{
	{"ABIA", &upperAlnum, 16, 16, "AWS access key"},
	{"ACCA", &upperAlnum, 16, 16, "AWS access key"},
	{"AGE-SECRET-KEY-1", &upperAlnum, 58, 58, "age secret key"},
	{"AIza", &wordChars, 35, 35, "Google API key"},
	{"AKCp", &alnum, 69, 69, "Artifactory key"},
	{"AKIA", &upperAlnum, 16, 16, "AWS access key"},
	{"ASIA", &upperAlnum, 16, 16, "AWS access key"},
	{"ATATT3", &tokenChars, 100, unbounded, "Atlassian token"},
	{"GOCSPX-", &wordChars, 28, 28, "Google client secret"},
	{"NRAK-", &upperAlnum, 27, 27, "New Relic key"},
	{"PMAK-", &wordChars, 59, 59, "Postman key"},
	{"SG.", &dotted, 60, 80, "SendGrid key"},
	{"SK", &hexDigits, 32, 32, "Twilio key"},
	{"dapi", &hexDigits, 32, 32, "Databricks token"},
	{"dckr_oat_", &wordChars, 27, 64, "Docker token"},
	{"dckr_pat_", &wordChars, 27, 64, "Docker token"},
	{"discord.com/api/webhooks/", &tokenChars, 70, 120, "Discord webhook"},
	{"doo_v1_", &hexDigits, 64, 64, "DigitalOcean token"},
	{"dop_v1_", &hexDigits, 64, 64, "DigitalOcean token"},
	{"dor_v1_", &hexDigits, 64, 64, "DigitalOcean token"},
	{"dp.pt.", &alnum, 40, 44, "Doppler token"},
	{"dp.st.", &dotted, 40, 80, "Doppler token"},
	{"eyJ", &dotted, 30, 4 * unbounded, jwtKind},
	{"figd_", &wordChars, 40, 64, "Figma token"},
	{"fo1_", &wordChars, 43, 43, "Fly.io token"},
	{"gho_", &alnum, 30, 255, "GitHub token"},
	{"ghp_", &alnum, 30, 255, "GitHub token"},
	{"ghr_", &alnum, 30, 255, "GitHub token"},
	{"ghs_", &alnum, 30, 255, "GitHub token"},
	{"ghu_", &alnum, 30, 255, "GitHub token"},
	{"github_pat_", &wordChars, 50, 255, "GitHub token"},
	{"glc_", &base64, 32, 400, "Grafana token"},
	{"gldt-", &dotted, 20, 300, "GitLab token"},
	{"glpat-", &dotted, 20, 300, "GitLab token"},
	{"glptt-", &dotted, 20, 300, "GitLab token"},
	{"glrt-", &dotted, 20, 300, "GitLab token"},
	{"glsa_", &wordChars, 41, 41, "Grafana token"},
	{"gsk_", &alnum, 48, 56, "Groq key"},
	{"hf_", &alnum, 30, 40, "Hugging Face token"},
	{"hooks.slack.com/services/", &tokenChars, 40, 80, "Slack webhook"},
	{"hvb.", &wordChars, 24, unbounded, "Vault token"},
	{"hvs.", &wordChars, 24, unbounded, "Vault token"},
	{"lin_api_", &alnum, 40, 40, "Linear key"},
	{"nfp_", &alnum, 36, 40, "Netlify token"},
	{"npm_", &alnum, 36, 40, "npm token"},
	{"ntn_", &alnum, 40, 50, "Notion token"},
	{"ops_eyJ", &base64, 200, unbounded, "1Password token"},
	{"pplx-", &alnum, 48, 48, "Perplexity key"},
	{"pscale_pw_", &dotted, 32, 64, "PlanetScale password"},
	{"pscale_tkn_", &dotted, 32, 64, "PlanetScale token"},
	{"pul-", &hexDigits, 40, 40, "Pulumi token"},
	{"pypi-Ag", &wordChars, 50, unbounded, "PyPI token"},
	{"r8_", &alnum, 37, 37, "Replicate token"},
	{"rk_live_", &alnum, 20, 255, "Stripe key"},
	{"rk_test_", &alnum, 20, 255, "Stripe test key"},
	{"rubygems_", &hexDigits, 48, 48, "RubyGems key"},
	{"sb_secret_", &wordChars, 30, 64, "Supabase key"},
	{"sbp_", &hexDigits, 40, 40, "Supabase token"},
	{"shpat_", &hexDigits, 32, 32, "Shopify token"},
	{"shpca_", &hexDigits, 32, 32, "Shopify token"},
	{"shppa_", &hexDigits, 32, 32, "Shopify token"},
	{"shpss_", &hexDigits, 32, 32, "Shopify token"},
	{"sk-", &alnum, 32, 255, "OpenAI key"},
	{"sk-admin-", &wordChars, 32, 255, "OpenAI key"},
	{"sk-ant-", &wordChars, 32, 255, "Anthropic key"},
	{"sk-or-v1-", &hexDigits, 64, 64, "OpenRouter key"},
	{"sk-proj-", &wordChars, 32, 255, "OpenAI key"},
	{"sk-svcacct-", &wordChars, 32, 255, "OpenAI key"},
	{"sk_live_", &alnum, 20, 255, "Stripe key"},
	{"sk_test_", &alnum, 20, 255, "Stripe test key"},
	{"sntrys_", &tokenChars, 60, unbounded, "Sentry token"},
	{"sntryu_", &hexDigits, 64, 64, "Sentry token"},
	{"sq0atp-", &wordChars, 22, 60, "Square token"},
	{"sq0csp-", &wordChars, 43, 60, "Square token"},
	{"tskey-", &wordChars, 30, 100, "Tailscale key"},
	{"whsec_", &base64, 32, 100, "webhook secret"},
	{"xai-", &alnum, 70, 100, "xAI key"},
	{"xapp-", &wordChars, 30, 255, "Slack token"},
	{"xkeysib-", &wordChars, 81, 81, "Brevo key"},
	{"xoxa-", &wordChars, 20, 255, "Slack token"},
	{"xoxb-", &wordChars, 20, 255, "Slack token"},
	{"xoxe-", &wordChars, 20, 255, "Slack token"},
	{"xoxp-", &wordChars, 20, 255, "Slack token"},
	{"xoxr-", &wordChars, 20, 255, "Slack token"},
	{"xoxs-", &wordChars, 20, 255, "Slack token"},
	{"ya29.", &dotted, 40, unbounded, "Google OAuth token"},
}

// documented holds a telling part of each example credential that providers
// print in their manuals. Those that say EXAMPLE need no entry.
var documented = []string{
	"16C7e42F292c6912E7710c", // GitHub
	"1B4a2e77838347a7E420ce",
	"4eC39HqLyjWDarjt", // Stripe
	"BQokikJOvBiI2HlW",
	"26PHem9AhJZvU623",
	"DaGmWKa4JsXZ-HjGw7",       // Google
	"Eby8vdM02xNOcqFlqUwJ",     // Azure's storage emulator
	"C2y6yDjf5/R+ob0N8A7C",     // Azure's Cosmos DB emulator
	"eyJzdWIiOiIxMjM0NTY3ODkw", // jwt.io: {"sub":"1234567890"
	"eyJpc3MiOiJqb2Ui",         // RFC 7519: {"iss":"joe"
	"eyJpc3MiOiJzdXBhYmFzZS1k", // local Supabase: {"iss":"supabase-demo"
	"dGhlIHNhbXBsZSBub25jZQ",   // RFC 6455
	"2YotnFZFEjr1zCsi",         // RFC 6749
	"tGzv3JOkF0XG5Qx2",
	"7Fjfp0ZBr1KtDRbn",
	"czZCaGRSa3F0Mzp",
	"WxhZGRpbjpvcGVu",          // RFC 7617: Aladdin:open sesame
	"eyJzb21lIjoicGF5bG9hZCJ9", // PyJWT: {"some":"payload"}
}
