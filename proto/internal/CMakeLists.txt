# What the store keeps, and what a cluster's nodes say to each other. No client sees these.
reel_messages(internal_messages cluster.proto journal.proto reflection.proto store.proto)
target_link_libraries(reel_internal_messages PUBLIC Reel::messages)
