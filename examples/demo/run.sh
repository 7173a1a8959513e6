#!/usr/bin/env bash
# Applies main.tf against a simulator of its own, has a destroy refused, destroys
# with consent, and rehearses a change. Run it with "make demo", which sets
# TERRAFORM and BIN.
set -euo pipefail

: "${TERRAFORM:?run this with make demo}" "${BIN:?run this with make demo}"

# Nothing from the caller may lead the demo to a real appliance or to other state.
unset "${!ONEVIEW_@}" "${!TF_@}"

work=$(mktemp -d)
simulator=

clean_up() {
	if [[ -n $simulator ]]; then
		kill "$simulator" 2>/dev/null || true
		wait "$simulator" || true
	fi
	rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

start_simulator() {
	"$BIN/ovsim" -listen 127.0.0.1:0 -task-time 500ms -env-file "$work/sim.env" >"$work/sim.log" 2>&1 &
	simulator=$!
	local deadline=$((SECONDS + 30))
	until [[ -s $work/sim.env ]]; do
		if ((SECONDS > deadline)) || ! kill -0 "$simulator" 2>/dev/null; then
			echo "The simulator did not start:" >&2
			cat "$work/sim.log" >&2
			exit 1
		fi
		sleep 0.1
	done
	# shellcheck source=/dev/null
	. "$work/sim.env"
}

# Any version will do, since this mirror is the only source of providers.
mirror_provider() {
	local platform directory
	platform=$("$TERRAFORM" version | sed -n 's/^on //p')
	directory=$work/mirror/registry.terraform.io/hewlettpackard/oneview/12.1.0/$platform
	mkdir -p "$directory"
	cp "$BIN"/terraform-provider-oneview* "$directory"
}

run() {
	printf '\n==> terraform %s\n\n' "$*"
	"$TERRAFORM" -chdir="$work/demo" "$@"
}

export TF_CLI_CONFIG_FILE=$work/terraformrc TF_IN_AUTOMATION=1 TF_INPUT=0 CHECKPOINT_DISABLE=1
cat >"$TF_CLI_CONFIG_FILE" <<CONFIG
provider_installation {
  filesystem_mirror {
    path = "$work/mirror"
  }
}
CONFIG
[[ -t 1 ]] || export TF_CLI_ARGS=-no-color

mirror_provider
mkdir "$work/demo"
cp "$(dirname "$0")/main.tf" "$work/demo"
start_simulator
printf '\n==> A simulated appliance is listening on %s\n' "$ONEVIEW_OV_ENDPOINT"

# Its output is only a warning that a local provider has no signed checksums.
"$TERRAFORM" -chdir="$work/demo" init >/dev/null
run apply -auto-approve
run plan -detailed-exitcode

printf '\n==> The servers are running and have disks, so this destroy should be refused\n'
if run destroy -auto-approve 2>&1 | tee "$work/refusal.log"; then
	echo "The destroy was not refused." >&2
	exit 1
fi
if ! grep -q ONEVIEW_OV_ALLOW_DESTROY "$work/refusal.log"; then
	echo "The destroy failed for another reason." >&2
	exit 1
fi

export ONEVIEW_OV_ALLOW_DESTROY='db-01;db-02;db-standby;backups'
printf "\n==> Now with consent: ONEVIEW_OV_ALLOW_DESTROY='%s'\n" "$ONEVIEW_OV_ALLOW_DESTROY"
run destroy -auto-approve
unset ONEVIEW_OV_ALLOW_DESTROY

printf '\n==> Building the servers again, to rehearse a change of boot mode on one\n'
"$TERRAFORM" -chdir="$work/demo" apply -auto-approve >/dev/null
cat >"$work/demo/override.tf" <<CHANGE
resource "oneview_server_profile" "standby" {
  power_off = "graceful"

  boot_mode {
    mode = "UEFI"
  }
}
CHANGE
printf '\n==> ovsim rehearse\n\n'
status=0
(cd "$work/demo" && "$BIN/ovsim" rehearse -terraform "$TERRAFORM") | tee "$work/rehearsal.log" || status=$?
if ((status != 2)) || ! grep -q '"db-standby": shut down, and started again' "$work/rehearsal.log"; then
	echo "The rehearsal did not report the restart." >&2
	exit 1
fi
printf '\n==> That restart was on a copy: the appliance and the state are as they were. The configuration is examples/demo/main.tf.\n'
