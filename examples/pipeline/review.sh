#!/usr/bin/env bash
# Saves a plan in review/, with a summary for the approver. Its arguments go to the plan.
# Exits with 0 if nothing is harmed, 2 if something is, and 1 on failure.
set -euo pipefail
trap 'exit 1' ERR
terraform=${TERRAFORM:-terraform}

mkdir -p review
rm -f review/{tfplan,plan.jsonl,summary.md,verdict}
if ! ONEVIEW_OV_READ_ONLY=true "$terraform" plan -input=false -json -out=review/tfplan "$@" >review/plan.jsonl; then
	jq -r '.diagnostic // empty | "\(.summary)\n\(.detail)\n"' review/plan.jsonl >&2
	exit 1
fi
harm=$(jq -r '.diagnostic.summary // empty
	| select(test("(destroys data|stops a running server|cuts servers off)$"))' review/plan.jsonl)

status=0
ovsim rehearse -terraform "$terraform" -format markdown -- "$@" >review/summary.md || status=$?
if [[ -n $harm ]]; then
	printf '\n### The plan warns\n\n    %s\n' "${harm//$'\n'/$'\n'    }" >>review/summary.md
fi
cat review/summary.md

if ((status != 0 && status != 2)); then
	exit 1
elif ((status == 2)) || [[ -n $harm ]]; then
	echo harmful >review/verdict
	exit 2
fi
echo harmless >review/verdict
