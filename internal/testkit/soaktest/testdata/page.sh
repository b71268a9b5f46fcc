# A scripted stand-in for a coding agent, whose words and files hold markup.
part=$SLUICE_TASK
markup='<script>document.title="planted"</script><img src=x onerror="document.title=`planted`">'
case $SLUICE_ROLE.$part in
reviewer.*) printf 'The part is stored once, and its test reads it back. %s\nVERDICT: OK\n' "$markup" && exit ;;
builder.REQ-001) until [ -f "$SOAK_WORLD/log/go" ]; do echo 'Reading the shelf.' && sleep 0.2; done ;;
builder.REQ-002) grep -q 'On the left' "$1" || { printf 'Should part 2 stand on the left or on the right?\nSTATUS: NEEDS_CONTEXT\n' && exit; } ;;
esac
echo "$part" >"tests/$part.txt"
[ "$SLUICE_ROLE" = tester ] && exit
echo "$part" >"src/$part.txt"
[ "$part" = REQ-003 ] && printf 'price = 1200\n%s\n' "$markup" >src/price.pay
echo 'STATUS: DONE'
