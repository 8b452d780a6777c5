// What `hone inspect` shows of one function or address. `profile` may be NULL.
#pragma once

#include "inspect/code_counts.h"
#include "text/table.h"

// The place's file and line, and its column if `with_column`.
void write_place(Buffer *out, const HoneSource *place, bool with_column);
// "file": ..., "line": ... for a place or NULL.
void write_place_members(Buffer *out, const HoneSource *place);
// NULL if it has none.
const HoneSource *place_at(const HoneCfg *cfg, HoneFileAddress address);

void write_cfg_text(Buffer *out, const HoneCfg *cfg, const Profile *profile);
void write_cfg_json(Buffer *out, const HoneCfg *cfg, const Profile *profile);
void write_cfg_dot(Buffer *out, const HoneCfg *cfg, const Profile *profile, HoneSyntax syntax);

// With the name of what it calls or jumps to.
void write_instruction(Buffer *out, const HoneCfg *cfg, const HoneInstruction *instruction,
                       HoneSyntax syntax);
// `folders` are searched for source files that have moved.
void write_disassembly(Buffer *out, const HoneCfg *cfg, const Profile *profile, HoneSyntax syntax,
                       const StringVec *folders, StringVec *warnings);
Table disassembly_table(const HoneCfg *cfg, const Profile *profile, HoneSyntax syntax);

// Its callers, then its callees.
Table call_table(const HoneCfg *cfg, const Profile *profile);

// Answers an address or a FILE:LINE, with lines of text or with the members of a JSON object. False
// if the question is neither; the answer then says so.
bool write_line_answer(Buffer *out, const HoneModule *module, const char *question, bool as_json);
