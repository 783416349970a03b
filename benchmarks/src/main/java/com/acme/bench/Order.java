package com.acme.bench;

import java.util.List;

/**
 * The argument of a locked call.
 *
 * @param slot the key's number, or -1 for a key that is used only once
 * @param ids the keys of a call that locks several
 */
public record Order(int slot, String id, List<String> ids) {}
