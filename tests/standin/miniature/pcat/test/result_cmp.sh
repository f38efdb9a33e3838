# Prints what PCAT's script does. Like it, this ignores exit codes, uses one fixed folder, and dies
# at a test that only one framework has.
out=/tmp/paddle_cpp_api_test
mkdir -p $out
status=0
for key in $(ls "$1"/paddle "$1"/torch | sed -En 's/^(paddle|torch)_//p' | sort -u); do
    if ! [ -x "$1/paddle/paddle_$key" ] || ! [ -x "$1/torch/torch_$key" ]; then
        echo "unbound variable" >&2
        exit 1
    fi
    "$1/paddle/paddle_$key"
    "$1/torch/torch_$key"
    if differences=$(diff "$out/paddle_$key.txt" "$out/torch_$key.txt"); then
        echo "MATCH: paddle_$key and torch_$key"
    else
        printf 'DIFFER: paddle_%s and torch_%s\n%s\n' "$key" "$key" "$differences"
        status=1
    fi
done
exit $status
