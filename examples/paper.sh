#!/bin/sh
# The experiments of Katrutsa, Kuznetsov, Strijov and Rudakov: see docs/paper.md.
# Usage: paper.sh [MUSHROOM], the UCI repository's table with the class first and no header.
set -eu

# Assignments to one row: the errors of the mostly poisonous and mostly edible cluster, F1 and F0.
row() {
    rhonet evaluate assignments.tsv -m "$2" -q | awk -F '\t' -v run="$1" -v metric="$2" '
        FILENAME != "-" { poisonous[$4] += $8 == "p"; size[$4]++; next }
        $1 == "error" { error[$2] = sprintf("%.3f", $3) }
        { value[$1] = $3 }
        END {
            first = size[2] && poisonous[2] / size[2] > poisonous[1] / size[1] ? 2 : 1
            printf "%s\t%s\t%s\t%s\t%.3f\t%.3f\n", run, metric, error[first], error[3 - first],
                value["F1"], value["F0"]
        }' assignments.tsv -
}

if [ $# -gt 0 ]; then
    printf 'Tables 2 and 3: Mushroom\nrun\tmetric\tpoisonous\tedible\tF1\tF0\n'
    for run in "cluster --density 0.8 -n 2" "cluster --density 0.8 -n 3" "kmodes --init first"; do
        for metric in hamming goodall1 so-substring su lin1 oa; do
            # shellcheck disable=SC2086
            rhonet $run "$1" --no-header --label-column 1 -K 2 -m $metric -q -o assignments.tsv
            row "$run" $metric
        done
    done
fi

printf '\nTable 4: k-modes on generated words\nmetric\tmutate\tF1\tF0\n'
for metric in overlap so-substring su oa; do
    for mutate in center previous; do
        words=$metric-$mutate.tsv
        rhonet generate -m $metric --mutate $mutate -q -o "$words"
        rhonet kmodes "$words" --column word -K 4 --init first -m $metric -q -o assignments.tsv
        rhonet evaluate assignments.tsv -m $metric -q | awk -v run="$metric\t$mutate" '
            { value[$1] = $2 } END { printf "%s\t%.2f\t%.2f\n", run, value["F1"], value["F0"] }'
    done
    # Figures 6 to 9, whose lines for one net size or one density are figures 10 to 17.
    rhonet sweep $metric-center.tsv --column word -K 4 -m $metric -q -o sweep-$metric.tsv
    rhonet plot sweep sweep-$metric.tsv -q -o sweep-$metric.png
    # Figures 2 to 4.
    rhonet kmodes $metric-center.tsv --column word -K 4 -m $metric -q |
        rhonet plot distances - -m $metric -q -o distances-$metric.png
done
