export { PrivateBucket as Bucket } from "./private-bucket";
