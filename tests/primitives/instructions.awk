# Reads `objdump -d --no-show-raw-insn` for x86-64 or AArch64, and describes the function `name`,
# whose first argument is a lock, as "DELAYS ATTEMPT":
#
#   DELAYS   the delay instructions that it can reach, joined by "+", or "none"
#   ATTEMPT  ttas: every exchange on the lock follows a fresh read of it;  armed: the same, with an
#            exclusive load;  tas: none does;  mixed: some do;  nothing: there is no exchange
#
# It walks every path, tracking which registers hold the lock's address. The order of the listing
# says nothing, since the compiler may lay out a loop's blocks as it likes.

/^[0-9a-f]+ <.*>:$/ {
    inside = $2 ~ "^<" name "(\\.(isra|constprop|lto_priv)\\.[0-9]+)*>:$"
    next
}

/file format/ { arm = /aarch64/ }

inside && /^ *[0-9a-f]+:/ {
    index_of[substr($1, 1, length($1) - 1)] = ++count
    mnemonic[count] = $2
    text = $0
    sub(/^ *[0-9a-f]+:[ \t]*[^ \t]+[ \t]*/, "", text)
    sub(/[ \t]*(\/\/|# ).*/, "", text)
    gsub(/, /, ",", text)
    operands[count] = text
}

# One name for all the widths of a register.
function whole(register) {
    if (arm) {
        sub(/^w/, "x", register)
    } else if (register ~ /^%r[0-9]/) {
        sub(/[dwb]$/, "", register)
    } else {
        sub(/^%e/, "%r", register)
    }
    return register
}

# A set of registers is a string such as " x0 x19 ".
function has(set, register) { return index(set, " " register " ") > 0 }

function without(set, pattern) {
    while (sub(" (" pattern ") ", " ", set)) {}
    return set
}

function touches_lock(i, set,    text) {
    text = operands[i]
    if (!match(text, arm ? "\\[x[0-9]+\\]$" : "(^|,)(0x0)?\\(%r[a-z0-9]+\\)"))
        return 0
    text = substr(text, RSTART, RLENGTH)
    gsub(/^,?(0x0)?[[(]|[])]$/, "", text)
    return has(set, text)
}

function is_exchange(i, set) {
    if (operands[i] ~ /<__aarch64_swp/)
        return has(set, "x1")
    return mnemonic[i] ~ /^(xchg|swp|ldaxr)/ && touches_lock(i, set)
}

function registers_after(i, set,    parts, last, target, source) {
    if (mnemonic[i] ~ /^(call|bl$|blr$)/)
        return without(set, arm ? "x[0-9]|x1[0-8]" : "%r(ax|cx|dx|si|di|8|9|10|11)")
    if (mnemonic[i] ~ /^(cmp|test|push|nop|cb|tb|st[rpu]|stlr|b\.)/)
        return set
    last = split(operands[i], parts, ",")
    target = whole(parts[arm && mnemonic[i] !~ /^swp/ ? 1 : arm ? 2 : last])
    source = parts[arm ? 2 : 1]
    if (target !~ /^(x[0-9]+|%r[a-z0-9]+)$/)
        return set
    if (mnemonic[i] ~ /^movq?$/ && has(set, source))
        return has(set, target) ? set : set target " "
    return without(set, target)
}

function branch_target(i,    text) {
    if (mnemonic[i] !~ /^(j|b$|b\.|cbn?z|tbn?z)/ || !match(operands[i], /[0-9a-f]+ </))
        return 0
    # The jump back after a failed store-exclusive is part of the same exchange.
    if (mnemonic[i - 1] ~ /^stl?xr/)
        return 0
    text = substr(operands[i], RSTART, RLENGTH - 2)
    return text in index_of ? index_of[text] : 0
}

# `attempt` is what an exchange would count as if it came now.
function visit(i, set, attempt) {
    if (i >= 1 && i <= count && !((i, set, attempt) in seen)) {
        seen[i, set, attempt]
        pending[++pending_count] = i SUBSEP set SUBSEP attempt
    }
}

function step(i, set, attempt) {
    if (mnemonic[i] ~ /^(pause|[lsm]fence|serialize|isb|yield|wfe|wfi|sb|dsb|dmb)$/) {
        delays[mnemonic[i]]
        attempt = "tas"
    } else if (is_exchange(i, set)) {
        attempts[attempt]
        attempt = "tas"
    } else if (mnemonic[i] ~ /^(mov|cmp|test|ld)/ && touches_lock(i, set)) {
        attempt = mnemonic[i] == "ldxr" ? "armed" : "ttas"
    }
    set = registers_after(i, set)
    visit(branch_target(i), set, attempt)
    if (mnemonic[i] !~ /^(jmp|ret|ud2|b$|br$|brk)/)
        visit(i + 1, set, attempt)
}

END {
    visit(1, arm ? " x0 " : " %rdi ", "tas")
    while (pending_count > 0) {
        split(pending[pending_count--], state, SUBSEP)
        step(state[1] + 0, state[2], state[3])
    }
    for (delay in delays)
        delay_list = delay_list (delay_list ? "+" : "") delay
    for (kind in attempts)
        verdict = verdict ? "mixed" : kind
    print count ? (delay_list ? delay_list : "none") " " (verdict ? verdict : "nothing") : "missing"
}
