package sandbox

import "slices"

// The logins of the clouds that an agent's model may run in.
var (
	AWS = []string{
		"~/.aws", "$AWS_SHARED_CREDENTIALS_FILE", "$AWS_CONFIG_FILE", "$AWS_WEB_IDENTITY_TOKEN_FILE",
	}
	Google = []string{"$XDG_CONFIG_HOME/gcloud", "$CLOUDSDK_CONFIG", "$GOOGLE_APPLICATION_CREDENTIALS"}
	Azure  = []string{"~/.azure", "$AZURE_CONFIG_DIR", "$AZURE_FEDERATED_TOKEN_FILE"}
)

// Netrc is where passwords for hosts are kept, be they forges or package registries.
var Netrc = []string{"$NETRC", "~/.netrc", "~/_netrc"}

// Credentials are the usual stores of the user's logins, keys and passwords, as places for Locate.
// The settings of package managers are not among them, since private registries must keep working.
var Credentials = slices.Concat(AWS, Google, Azure, Netrc, []string{
	// Keys.
	"~/.ssh", "~/.gnupg", "$GNUPGHOME", "$XDG_DATA_HOME/gnupg", "$XDG_CONFIG_HOME/sops", "$SOPS_AGE_KEY_FILE",
	"$XDG_CONFIG_HOME/age", "~/.pki", "$XDG_DATA_HOME/pki", "~/.android/adbkey", "~/.sigstore",
	// Clouds and clusters.
	"~/.kube", "$KUBECONFIG", "~/.minikube", "~/.oci", "$OCI_CLI_CONFIG_FILE", "~/.aliyun", "~/.bluemix",
	"~/.boto", "$BOTO_CONFIG", "~/.gsutil", "~/.s3cfg", "~/.azd", "~/.IdentityService", "~/.databrickscfg",
	"$XDG_CONFIG_HOME/{doctl,hcloud,scw,linode-cli,openstack,rclone,argocd,netlify,heroku,stripe,.wrangler}",
	"$RCLONE_CONFIG", "$XDG_DATA_HOME/com.vercel.cli", "~/.wrangler", "~/.cloudflared", "~/.fly/config.yml",
	"$XDG_CONFIG_HOME/configstore/firebase-tools.json", "~/.terraform.d/credentials.tfrc.json",
	"~/.pulumi/credentials.json", "~/.vault-token", "~/.doppler", "~/.sentryclirc",
	// Containers. The rest of Docker's folder holds plugins.
	"{~/.docker,$DOCKER_CONFIG}/{config.json,contexts,trust,machine,key.pem,.token_seed}", "~/.dockercfg",
	"$XDG_CONFIG_HOME/containers/auth.json", "$REGISTRY_AUTH_FILE", "$XDG_RUNTIME_DIR/containers/auth.json",
	"$XDG_CONFIG_HOME/helm/registry",
	// Forges.
	"$XDG_CONFIG_HOME/{gh,hub,glab-cli,tea,github-copilot}", "$GH_CONFIG_DIR", "$GLAB_CONFIG_DIR",
	"~/.git-credentials", "$XDG_CONFIG_HOME/git/credentials", "~/.git-credential-cache",
	"$XDG_CACHE_HOME/git/credential", "~/.gcm", "~/.gitcookies", "~/.subversion/auth",
	// Coding agents that Sluice does not drive itself.
	"~/.{cursor,qwen,copilot,continue}", "$XDG_CONFIG_HOME/{cursor,goose}", "$XDG_DATA_HOME/amp",
	// Logins that only publish.
	"~/.pypirc", "~/.gem/credentials", "$XDG_DATA_HOME/gem/credentials",
	// Keyrings and password stores.
	"$XDG_DATA_HOME/{keyrings,kwalletd,python_keyring,gopass}", "~/.gnome2/keyrings", "~/Library/Keychains",
	"~/.password-store", "$PASSWORD_STORE_DIR", "~/.passage", "~/.op", "~/.1password", "~/.lpass",
	"$XDG_CONFIG_HOME/{op,1Password,Bitwarden,Bitwarden CLI,keepassxc,gopass,rbw}", "$BITWARDENCLI_APPDATA_DIR",
	// Databases and mail.
	"~/.pgpass", "$PGPASSFILE", "~/.my.cnf", "~/.mylogin.cnf", "~/.authinfo", "~/.authinfo.gpg", "~/.thunderbird",
	// What was typed at a prompt.
	"~/.{bash,zsh,psql,mysql,python,node_repl}_history", "$XDG_DATA_HOME/{fish/fish_history,atuin}",
	// Browsers.
	"~/.mozilla", "~/.librewolf", "~/.zen", "~/snap/{firefox,chromium,brave}", "~/.var/app",
	"$XDG_CONFIG_HOME/google-chrome{,-beta,-unstable}", "$XDG_CONFIG_HOME/microsoft-edge{,-beta,-dev}",
	"$XDG_CONFIG_HOME/{chromium,BraveSoftware,vivaldi,opera,mozilla}", "$CHROME_USER_DATA_DIR",
	"~/Library/Application Support/{Google/Chrome,Chromium,Firefox,BraveSoftware,Microsoft Edge,Arc,Vivaldi}",
	"~/Library/{Safari,Cookies,Containers/com.apple.Safari}",
	// Services that hand out secrets, or start programs outside the sandbox.
	"$SSH_AUTH_SOCK", "$XDG_RUNTIME_DIR/{bus,systemd,gnupg,keyring,gcr,docker.sock,podman}",
	"/run/{docker.sock,podman/podman.sock,containerd/containerd.sock,systemd/private}",
	"~/.docker/{run,desktop}",
})
