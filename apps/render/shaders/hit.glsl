// What a ray brings back.
struct Hit {
    float distance; // negative for a miss
    uint character;
    uint mesh;
    uint triangle;
    vec2 barycentrics;
    float chance; // from the caller: a blended surface stops the ray when its alpha is above this
};
