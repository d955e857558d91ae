pub(super) mod cell_list;
pub(super) mod chunk_memo;
pub(super) mod dynamic_array;
pub(super) mod hash_map;
pub(super) mod neighbor_tracking;
pub(super) mod single_array;
